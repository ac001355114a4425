from annotation.corpus.imports.command import ImportCommand
from annotation.formats.choosing import POST_FORMATS
from annotation.jobs.models import JobKind


class Command(ImportCommand):
    help = "Add posts to a project. Posts that it already has are passed over."
    kind = JobKind.IMPORT_POSTS
    files = "+"
    formats = tuple(POST_FORMATS)
