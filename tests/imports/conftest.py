import io
import json
from functools import partial

import pytest
from django.core.management import CommandError, call_command

from annotation.corpus.imports.posts import COLUMNS, parse_post
from annotation.corpus.imports.reading import date_style, parsed, read
from annotation.formats.choosing import POST_FORMATS, LeftOutError
from annotation.projects.models import Project


def as_bytes(content):
    """A list is written as JSON Lines, and a dict as one document."""
    if isinstance(content, list):
        content = "".join(json.dumps(row) + "\n" for row in content)
    elif isinstance(content, dict):
        content = json.dumps(content, indent=1)
    return content if isinstance(content, bytes) else content.encode()


class Read:
    """What the readers make of a file of posts, without a database."""

    def __init__(self, content, **options):
        self.posts, self.problems, self.left_out = [], {}, 0
        for reading in read(io.BytesIO(as_bytes(content)), options, COLUMNS, POST_FORMATS):
            self.format = reading.format
            for line, row in parsed(reading, partial(parse_post, 0, date_style(options))):
                if isinstance(row, LeftOutError):
                    self.left_out += 1
                elif isinstance(row, Exception):
                    self.problems[line] = str(row)
                else:
                    self.posts.append(row)
        self.texts = [post.text for post in self.posts]


@pytest.fixture
def read_posts():
    return Read


class Shell:
    """Runs the commands on the project "study", as a user would."""

    def __init__(self, folder):
        self.folder = folder

    @property
    def project(self):
        return Project.objects.get(slug="study")

    def __call__(self, *arguments, fails=False):
        out, err = io.StringIO(), io.StringIO()
        try:
            call_command(*map(str, arguments), "--project=study", stdout=out, stderr=err)
        except CommandError as error:
            assert fails, f"{error}\n{err.getvalue()}"
            return f"{out.getvalue()}{err.getvalue()}{error}"
        assert not fails, out.getvalue()
        return out.getvalue() + err.getvalue()

    def load(self, what, content, *options, fails=False):
        path = self.folder / "file"
        path.write_bytes(as_bytes(content))
        return self(f"import_{what}", path, *options, fails=fails)

    def undo(self, place=-1, fails=False):
        return self("undo_import", self("undo_import").splitlines()[place].split()[0], fails=fails)


@pytest.fixture
def shell(db, tmp_path):
    return Shell(tmp_path)
