"""Choosing a file's reader from its content, and running it."""

import re
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from typing import TypeVar

from annotation.files.columns import Columns
from annotation.files.opening import Table, tables_in
from annotation.files.packing import Beside, Part
from annotation.files.rows import DOCUMENT_LIMIT, BadRowError, Rows, too_large
from annotation.files.tables import respelt, rows_of, unwrapped
from annotation.formats import bluesky, feeds, label_studio, mastodon, reddit, snscrape, twitter_v1, twitter_v2
from annotation.formats.rows import Record

T = TypeVar("T")

TABLE, FEED = "table", "feed"
_XML = re.compile(rb"(\xef\xbb\xbf)?\s*<(\?xml|rss|feed|rdf:|!--|!DOCTYPE|html)", re.IGNORECASE)
# A collector may save a tweet cut off and then whole. One that is cut off waits behind this many others.
_WAITING = 1000


class LeftOutError(BadRowError):
    """A sound record that is private, or not of the kind that is being imported."""


class DeletionError(LeftOutError):
    """A record that says that its author has deleted a post. The message is the post's id."""


@dataclass(frozen=True)
class Format:
    title: str
    recognises: Callable[[Record], bool]
    row_of: Callable[[Record], Record | None]
    # For a record that holds several, such as a page of results.
    split: Callable[[Record], Iterable[Record]] = lambda record: (record,)
    # For a format that is written as a table, and is told by its headings.
    table: Columns | None = None
    # Its rows keep the user's own headings.
    has_columns: bool = False
    deleted_by: Callable[[Record], str | None] = lambda record: None
    # What all its records lack and another file in the folder holds.
    shared: Callable[[Beside], Record] = lambda beside: {}


def _never(record: Record) -> bool:
    return False


POST_FORMATS = {
    "twitter-v1": Format("Twitter API v1.1", twitter_v1.is_tweet, twitter_v1.post_of),
    "twitter-v2": Format("Twitter API v2", twitter_v2.is_tweet_or_page, twitter_v2.post_of, split=twitter_v2.tweets_of),
    "twarc-csv": Format("twarc-csv", _never, twitter_v2.post_of_table_row, table=twitter_v2.TABLE),
    "x-archive": Format("X archive", twitter_v1.is_archived, twitter_v1.post_of_archived, shared=twitter_v1.owner_of),
    "snscrape": Format("snscrape", snscrape.is_tweet, snscrape.post_of),
    "zeeschuimer": Format("Zeeschuimer", twitter_v1.is_captured, twitter_v1.post_of_captured),
    "mastodon": Format("Mastodon API", mastodon.is_status, partial(mastodon.post_of, key="id")),
    "mastodon-archive": Format(
        "Mastodon archive", mastodon.is_outbox, mastodon.post_of_activity, split=mastodon.activities_of
    ),
    "jetstream": Format("Bluesky Jetstream", bluesky.is_event, bluesky.post_of_event, deleted_by=bluesky.deleted_by),
    "bluesky": Format("Bluesky API", bluesky.is_view_or_page, bluesky.post_of_view, split=bluesky.views_of),
    "reddit": Format("Reddit", reddit.is_post, reddit.post_of),
    FEED: Format("RSS, Atom", _never, dict),
}
ANSWER_FORMATS = {
    "label-studio": Format(
        "Label Studio",
        label_studio.is_task,
        label_studio.answer_of,
        split=label_studio.annotations_of,
        table=label_studio.TABLE,
        has_columns=True,
    )
}


@dataclass(frozen=True)
class Reading:
    """One file or sheet. `table` is there if the user can choose its columns."""

    name: str
    format: str
    table: Table | None
    rows: Callable[[], Rows]


def readings(
    part: Part, columns: Columns, formats: Mapping[str, Format], named: str, encoding: str
) -> Iterator[Reading]:
    """`named` is the format that the user gave, if any."""
    if FEED in formats and not part.is_workbook and (named == FEED or (not named and _XML.match(part.stream.peek()))):
        document = part.stream.read(DOCUMENT_LIMIT + 1)
        if len(document) > DOCUMENT_LIMIT:
            raise too_large("The feed", DOCUMENT_LIMIT, "bytes")
        yield Reading(part.name, FEED, None, partial(feeds.items_of, document))
        return
    for table in tables_in(part, columns, encoding):
        name = named or _recognise(table, formats, columns)
        if name == TABLE:
            table = unwrapped(table, columns)
        else:
            known = formats[name]
            records = respelt(table, known.table) if known.table and table.header else table.records
            rows = _whole_first(_convert(records, known, part.beside))
            if not known.has_columns:
                yield Reading(table.name, name, None, partial(iter, rows))
                continue
            table = Table(table.name, rows)
        yield Reading(table.name, name, table, partial(rows_of, table, columns))


def _recognise(table: Table, formats: Mapping[str, Format], columns: Columns) -> str:
    for name, known in formats.items():
        fits = (known.table and not known.table.missing(table.headings)) or any(map(known.recognises, table.first))
        # Whoever chooses columns means a table.
        if fits and (known.has_columns or not columns.chosen):
            return name
    return TABLE


def _convert(records: Rows, known: Format, beside: Beside) -> Rows:
    shared = known.shared(beside)

    def split(record: Record) -> list[Record]:
        return [part | shared for part in known.split(record)] if shared else list(known.split(record))

    def row_of(part: Record) -> Record | BadRowError:
        return known.row_of(part) or (DeletionError(post) if (post := known.deleted_by(part)) else LeftOutError())

    for line, record in records:
        parts = record if isinstance(record, BadRowError) else _attempt(split, record, known)
        if isinstance(parts, BadRowError):
            yield line, parts
        else:
            for part in parts:
                yield line, _attempt(row_of, part, known)


def _attempt(read: Callable[[Record], T], record: Record, known: Format) -> T | BadRowError:
    """Readers take a record's shape for granted, so any of these means that it has another."""
    try:
        return read(record)
    except KeyError as key:
        return BadRowError(f"it lacks {key}, which a record of {known.title} has")
    except (TypeError, AttributeError, ValueError, IndexError, RecursionError):
        return BadRowError(f"it is not a record of {known.title}")


def _whole_first(rows: Rows) -> Rows:
    """The first row with an id is the one that is kept."""
    waiting: deque[tuple[int, Record]] = deque()
    for line, row in rows:
        if isinstance(row, dict) and row.get("cut_off"):
            waiting.append((line, row))
            if len(waiting) > _WAITING:
                yield waiting.popleft()
        else:
            yield line, row
    yield from waiting
