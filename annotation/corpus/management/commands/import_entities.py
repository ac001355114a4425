from annotation.corpus.imports.command import ImportCommand
from annotation.jobs.models import JobKind


class Command(ImportCommand):
    help = "Add names to a project, with optional cut-offs and curated labels, and find them in its posts."
    kind = JobKind.IMPORT_ENTITIES
