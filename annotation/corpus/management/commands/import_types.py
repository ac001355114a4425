from annotation.corpus.imports.command import ImportCommand
from annotation.jobs.models import JobKind


class Command(ImportCommand):
    help = "Set a project's types."
    kind = JobKind.IMPORT_TYPES
