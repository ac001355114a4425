import hashlib
import re
from datetime import date
from functools import partial
from operator import attrgetter
from typing import Any, NamedTuple

import orjson
from django.db import transaction
from django.db.models import QuerySet

from annotation.corpus.bulk import batches, batches_to_write, insert_rows, stored_time, values_present
from annotation.corpus.imports.source import Source
from annotation.corpus.models import Post, Stream
from annotation.corpus.scanning import newest_post, scan
from annotation.corpus.suppression import is_suppressed, suppressed_in
from annotation.files.tables import Columns, Row
from annotation.files.values import DateStyle, id_of, list_of, text_of
from annotation.formats.choosing import POST_FORMATS
from annotation.jobs.models import JobKind
from annotation.jobs.running import Run
from annotation.planning import make_known
from annotation.projects.models import Project
from modeling.text import fold

TEXT_LIMIT = 20_000
_TIMES = ("datetime", "timestamp", "posted_at", "published_at", "published", "pub_date", "created_utc", "created")
_CLOCK = re.compile(r"\d\d?:\d\d")
_BETWEEN_URLS = r"[,;|]?\s+|[,;|](?=https?:)"

COLUMNS = Columns(
    (
        ("id", "id_str", "post_id", "tweet_id", "status_id"),
        ("created_at", *_TIMES, "date", "time", "投稿日時", "日時", "日付"),
        ("clock", "time", "時刻"),
        ("text", "full_text", "content", "body", "tweet", "post", "message", "headline", "title", "本文"),
        ("author", "username", "screen_name", "handle", "author_id", "user_id", "投稿者"),
        ("urls", "url", "links", "link"),
        ("lang", "language"),
        ("repost_of", "retweet_of"),
    ),
    required=("created_at", "text"),
    ids=("id", "repost_of"),
)


class PostRow(NamedTuple):
    """In the form that the database stores."""

    project_id: int
    source_id: str
    created_at: str
    text: str
    folded: str
    author: str
    urls: str
    lang: str
    repost_of: str


def _with_clock(row: Row) -> Row:
    """A table may give the day and the time of day in two columns."""
    day, clock = text_of(row, "created_at").removesuffix(" 00:00:00"), text_of(row, "clock")
    return row | {"created_at": f"{day} {clock}"} if day and ":" not in day and _CLOCK.match(clock) else row


def parse_post(project_id: int, dates: DateStyle, row: Row) -> PostRow:
    if "clock" in row:
        row = _with_clock(row)
    text = text_of(row, "text", required=not row.get("may_be_empty"), limit=TEXT_LIMIT)
    created_at = stored_time(dates.time_of(row, "created_at"))
    author = text_of(row, "author").strip()
    # A post without an id gets one from its content, so that importing it again adds nothing.
    source_id = id_of(row, "id") or hashlib.sha256(f"{created_at}\n{author}\n{text}".encode()).hexdigest()[:24]
    urls = orjson.dumps(list_of(row, "urls", _BETWEEN_URLS)).decode()
    lang, repost_of = text_of(row, "lang").strip().lower(), id_of(row, "repost_of")
    return PostRow(project_id, source_id, created_at, text, fold(text), author, urls, lang, repost_of)


@transaction.atomic
def add_posts(project: Project, rows: list[PostRow]) -> int:
    """Store the posts whose ids are new to the project, and return how many they were."""
    project.lock()
    if digests := suppressed_in(project):
        rows = [row for row in rows if not is_suppressed(digests, row.author, row.repost_of, row.folded)]
    seen = values_present(Post, "project_id", project.pk, "source_id", [row.source_id for row in rows])
    fresh = []
    for row in rows:
        if row.source_id not in seen:
            seen.add(row.source_id)
            fresh.append(row)
    if fresh:
        insert_rows(Post, PostRow._fields, fresh)
        make_known(project.posts.all())
        stream = Stream.of(project)
        days = [date.fromisoformat(day) for day in {row.created_at[:10] for row in fresh}]
        days += filter(None, (stream.first_day, stream.last_day))
        stream.posts, stream.first_day, stream.last_day = stream.posts + len(fresh), min(days), max(days)
        stream.save()
    return len(fresh)


def erase(posts: QuerySet[Post]) -> int:
    """A post that its author has deleted keeps its row, so that its labels stay and a late copy adds nothing."""
    return posts.exclude(text="").update(text="", folded="", urls=[])


@transaction.atomic
def _add_traced(source: Source, project: Project, rows: list[PostRow]) -> int:
    project.lock()
    after = newest_post(project)
    if added := add_posts(project, rows):
        source.trace(after=after, last=newest_post(project))
    return added


def import_posts(run: Run) -> dict[str, Any]:
    source = Source(run, POST_FORMATS)
    has_entities = run.project.discovering or run.project.entities.exists()
    reading = 0.8 if has_entities else 1
    read = added = 0
    parse = partial(parse_post, run.project.pk, source.dates)
    rows = source.rows(COLUMNS, parse, run.stage(0, reading))
    for batch in batches_to_write(rows, attrgetter("source_id"), Stream.of(run.project).posts):
        read += len(batch)
        added += _add_traced(source, run.project, batch)
    for ids in batches(source.deleted, 900):
        erase(run.project.posts.filter(source_id__in=ids))
    scan(run.project, run.stage(reading, 1))
    if has_entities:
        run.follow_with(JobKind.ANALYZE)
    return source.finish(added=added, known=read - added)
