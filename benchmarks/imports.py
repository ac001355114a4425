"""How fast posts are imported: `python -m benchmarks.imports`.

The whole `import_posts` command is timed on news-en, on SQLite and on a throwaway PostgreSQL server, and every
reader on its sample in ../shared/data/formats.
"""

import argparse
import csv
import gzip
import io
import os
import resource
import subprocess
import sys
import time
import zipfile
from collections.abc import Iterator
from contextlib import ExitStack
from functools import partial
from itertools import islice
from multiprocessing import get_context
from pathlib import Path

import openpyxl
import orjson
from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE

from benchmarks.datasets import DATA, require_data
from benchmarks.scratch import scratch_instance
from tests.support.servers import Postgres

ROOT = Path(__file__).parent.parent
_SAMPLE_POSTS = 20_000
_SMALLEST_SAMPLE = 20_000
_SECONDS_A_READER = 0.3


def _import(files: list[Path], project: str) -> tuple[int, float, float]:
    """Posts read, seconds and the command's own CPU seconds, start-up included."""
    before, started = resource.getrusage(resource.RUSAGE_CHILDREN), time.perf_counter()
    command = [sys.executable, ROOT / "manage.py", "import_posts", *files, "--project", project]
    printed = subprocess.run(list(map(str, command)), check=True, capture_output=True, text=True).stdout
    seconds, after = time.perf_counter() - started, resource.getrusage(resource.RUSAGE_CHILDREN)
    posts = sum(int(word) for word in printed.split() if word.isdigit())
    return posts, seconds, after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def _fill(source: str, target: str, posts: int) -> int:
    """Fill a new project with copies of another's posts, under ids that sort among the real ones."""
    from django.db import connection

    from annotation.corpus.models import Stream
    from annotation.projects.settings import project_for_import

    keys, filled = [project_for_import(slug, None).pk for slug in (target, source)], 0
    copied = "created_at, text, folded, author, urls, lang, repost_of"
    with connection.cursor() as cursor:
        while filled < posts:
            cursor.execute(
                f"INSERT INTO corpus_post (project_id, source_id, {copied})"
                f" SELECT %s, source_id || '-{filled}', {copied}"
                f" FROM corpus_post WHERE project_id = %s LIMIT {posts - filled}",
                keys,
            )
            filled += cursor.rowcount
    Stream.objects.create(project_id=keys[0], posts=filled)
    return filled


def measure_command(stack: str, files: list[Path], grown: int) -> None:
    with ExitStack() as resources:
        if stack == "postgres":
            os.environ["DATABASE_URL"] = f"{resources.enter_context(Postgres()).url}/postgres"
        resources.enter_context(scratch_instance())

        def row(case: str, project: str) -> None:
            posts, seconds, cpu = _import(files, project)
            print(f"| {stack} | {case} | {posts:,} | {seconds:.1f} | {posts / seconds:,.0f} | {posts / cpu:,.0f} |")

        row("empty project", "first")
        row("the same files again", "first")
        if grown:
            row(f"project of {_fill('first', 'grown', grown):,} posts", "grown")


def _samples(stream: Path) -> Iterator[tuple[str, bytes]]:
    with gzip.open(stream) as file:
        lines = list(islice(file, _SAMPLE_POSTS))
    yield "plain JSONL", b"".join(lines)
    yield "JSON array", b"[" + b",".join(lines) + b"]"
    posts = [post | {"urls": " ".join(post["urls"])} for post in map(orjson.loads, lines)]
    table = io.StringIO()
    csv.writer(table).writerows([posts[0].keys(), *(post.values() for post in posts)])
    yield "CSV", table.getvalue().encode()
    workbook, saved = openpyxl.Workbook(write_only=True), io.BytesIO()
    sheet = workbook.create_sheet()
    for cells in (posts[0].keys(), *(post.values() for post in posts)):
        sheet.append([ILLEGAL_CHARACTERS_RE.sub("", cell or "") for cell in cells])
    workbook.save(saved)
    yield "xlsx", saved.getvalue()
    for name in orjson.loads((DATA / "formats" / "expected.json").read_bytes()):
        content = (DATA / "formats" / name).read_bytes()
        # JSON documents can be joined. Otherwise a sample of one post would measure the opening of a file.
        yield name, content * (1 + _SMALLEST_SAMPLE // len(content)) if name.endswith(".json") else content


def _unpacked_size(content: bytes) -> int:
    """A workbook is a zip file."""
    file = io.BytesIO(content)
    return sum(each.file_size for each in zipfile.ZipFile(file).infolist()) if content[:2] == b"PK" else len(content)


@scratch_instance()
def measure_readers(stream: Path) -> None:
    """From bytes to rows that are ready to store, in CPU time. A small sample is read many times."""
    from annotation.corpus.imports.posts import COLUMNS, parse_post
    from annotation.corpus.imports.reading import parsed, read
    from annotation.files.values import DateStyle
    from annotation.formats.choosing import POST_FORMATS

    plain = 0.0
    for name, content in _samples(stream):
        started, size = time.process_time(), 0
        while (seconds := time.process_time() - started) < _SECONDS_A_READER:
            for reading in read(io.BytesIO(content), {}, COLUMNS, POST_FORMATS):
                list(parsed(reading, partial(parse_post, 0, DateStyle())))
            size += _unpacked_size(content)
        speed = size / 1e6 / seconds
        plain = plain or speed
        print(f"| {name} | {speed:.1f} | {plain / speed:.2f} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=["sqlite", "postgres", "readers"])
    parser.add_argument("--files", default="news-en-*", help="a pattern in ../shared/data/streams")
    parser.add_argument("--grown", type=int, default=5_000_000, help="posts in the large project; 0 leaves it out")
    options = parser.parse_args()
    require_data()
    files = sorted((DATA / "streams").glob(options.files))
    os.environ.pop("DATABASE_URL", None)
    heading = "| Database | Into | Posts | Seconds | Posts/s | Posts per CPU second of the command |\n" + "|---" * 6
    steps = {
        stack: (heading, partial(measure_command, stack, files, options.grown)) for stack in ("sqlite", "postgres")
    }
    steps["readers"] = (
        "| Reader | MB/s | Time per MB, plain JSONL = 1 |\n" + "|---" * 3,
        partial(measure_readers, files[0]),
    )
    for name, (title, step) in steps.items():
        if options.only in (None, name):
            print(f"\n{title}|", flush=True)
            # Django reads its settings once, so each step has a process of its own.
            process = get_context("fork").Process(target=step)
            process.start()
            process.join()
            if process.exitcode:
                sys.exit(process.exitcode)


if __name__ == "__main__":
    main()
