"""The streams and label files of `../shared/data`, as the bags that the application would build from them."""

import gzip
import hashlib
import os
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import UTC, date, datetime, timedelta
from pathlib import Path
from typing import Any

import orjson

from modeling.data import BAG_LIMIT, Bag, EntityType, Example, Homograph, Post
from modeling.matching import NameMatcher
from modeling.text import fold
from modeling.tree import builtin_types

Row = dict[str, Any]

DATA = Path(os.environ.get("FIRSTDAY_BENCHMARK_DATA", Path(__file__).resolve().parents[2] / "shared" / "data"))
CACHE = Path(tempfile.gettempdir()) / "firstday-benchmarks"
STREAMS = {"en": "news-en-*.jsonl.gz", "ja": "titles-ja.jsonl.gz"}
ENTITY_FILES = {"en": "candidates-en.jsonl", "ja": "entities-ja.jsonl"}
SIDE_POSTS = 50  # the most posts in `Bag.earlier` and in `Example.prevalent`
# A year, as in the paper, where the stream is long enough. `news-en` ends six months after its last candidate.
PREVALENT_AFTER = {"en": timedelta(days=90), "ja": timedelta(days=365)}
_UNDATED = datetime(2020, 1, 1, tzinfo=UTC)


def require_data() -> None:
    """End a benchmark, saying why, where the data is absent."""
    if not DATA.is_dir():
        print(f"Skipped: {DATA} is absent. Set FIRSTDAY_BENCHMARK_DATA to the folder with the data.")
        sys.exit(0)


def read_rows(path: Path) -> Iterator[Row]:
    with (gzip.open if path.suffix == ".gz" else open)(path, "rb") as lines:
        yield from (orjson.loads(line) for line in lines if line.strip())


def stream_rows(pattern: str) -> Iterator[Row]:
    for path in sorted((DATA / "streams").glob(pattern)):
        yield from read_rows(path)


def to_post(row: Row) -> Post:
    time = datetime.fromisoformat(row["created_at"])
    return Post(row["text"], time, row.get("author") or "", tuple(row.get("urls") or ()))


def timelines(pattern: str, names: Sequence[str]) -> dict[str, tuple[Post, ...]]:
    """Each name's posts in the streams that match `pattern`, oldest first. The pass over the stream is cached."""
    cached = CACHE / f"{hashlib.sha256(orjson.dumps([str(DATA), pattern, sorted(names)])).hexdigest()[:16]}.json"
    if not cached.exists():
        matcher = NameMatcher((name, name) for name in names)
        hits = [(row, list(found)) for row in stream_rows(pattern) if (found := matcher.keys_in(fold(row["text"])))]
        CACHE.mkdir(exist_ok=True)
        with tempfile.NamedTemporaryFile(dir=CACHE, delete=False) as partial:
            partial.write(orjson.dumps(hits))
        Path(partial.name).replace(cached)
    posts: dict[str, list[Post]] = {name: [] for name in names}
    for row, owners in orjson.loads(cached.read_bytes()):
        post = to_post(row)
        for name in owners:
            posts[name].append(post)
    return {name: tuple(sorted(found, key=lambda post: post.time)) for name, found in posts.items()}


def bag_at(name: str, timeline: Sequence[Post], cutoff: date, *, homograph: bool = False) -> Bag:
    known = [post for post in timeline if post.time.date() <= cutoff]
    daily = dict(Counter(post.time.date() for post in known))
    older = sum(count for day, count in daily.items() if day < cutoff - timedelta(days=1)) if homograph else 0
    posts, earlier = known[older:][-BAG_LIMIT:], known[:older][-SIDE_POSTS:]
    return Bag(name, tuple(posts), cutoff=cutoff, daily=daily, earlier=tuple(earlier))


def prevalent_posts(timeline: Sequence[Post], start: date) -> tuple[Post, ...]:
    return tuple(post for post in timeline if post.time.date() >= start)[:SIDE_POSTS]


def label_types() -> list[EntityType]:
    """The 90 types of the label files, with the descriptions of the built-in tree."""
    builtin = {entity_type.name: entity_type for entity_type in builtin_types()}
    lines = (DATA / "emerging" / "types.tsv").read_text(encoding="utf-8").splitlines()[1:]
    return [builtin[line.split("\t")[0]] for line in lines]


def _labelled_timelines(language: str, file: str) -> list[tuple[Row, tuple[Post, ...]]]:
    files = (ENTITY_FILES[language], f"homographs-{language}.jsonl")
    rows = {name: list(read_rows(DATA / "emerging" / name)) for name in files}
    found = timelines(STREAMS[language], [row["name"] for name in files for row in rows[name]])
    return [(row, found[row["name"]]) for row in rows[file]]


def entity_examples(language: str, prevalent_after: timedelta | None = None) -> list[Example]:
    """`candidates-en` or `entities-ja`, ordered by cut-off. A variant of a name has a type but no `emerging`."""
    examples = []
    for row, timeline in _labelled_timelines(language, ENTITY_FILES[language]):
        cutoff = date.fromisoformat(row["as_of"])
        prevalent = prevalent_posts(timeline, cutoff + (prevalent_after or PREVALENT_AFTER[language]))
        examples.append(Example(bag_at(row["name"], timeline, cutoff), prevalent, row.get("emerging"), row.get("type")))
    return sorted(examples, key=lambda example: (example.bag.cutoff, example.bag.name))


def homographs(language: str) -> list[Homograph]:
    """Whole timelines with the sense to look for and its labelled first day, ordered by that day."""
    types = {entity_type.name: entity_type for entity_type in builtin_types()}
    found = [
        Homograph(
            row["name"], timeline, (), types[row["type"]], row["description"], date.fromisoformat(row["first_day"])
        )
        for row, timeline in _labelled_timelines(language, f"homographs-{language}.jsonl")
    ]
    return sorted(found, key=lambda homograph: (homograph.first_day, homograph.name))


def homograph_examples(language: str) -> list[Example]:
    """Each homograph's bag on its labelled first day. The type is the label; the bag does not hold it."""
    return [
        Example(bag_at(item.name, item.posts, item.first_day, homograph=True), emerging=True, type=item.type.name)
        for item in homographs(language)
        if item.first_day and item.type
    ]


def unlabelled(examples: Sequence[Example]) -> list[Example]:
    return [replace(example, emerging=None, type=None, marks={}) for example in examples]


def typing_set(name: str) -> tuple[dict[str, list[Example]], list[EntityType]]:
    """A file of `typing/`, such as "tweets-en-51-types": its examples by split, and its types, known by name alone."""
    splits: dict[str, list[Example]] = {}
    types: dict[str, EntityType] = {}
    for row in read_rows(DATA / "typing" / f"{name}.jsonl.gz"):
        posts = tuple(Post(post["text"], _UNDATED) for post in row["posts"][-BAG_LIMIT:])
        splits.setdefault(row["split"], []).append(Example(Bag(row["name"], posts), type=row["type"]))
        types.setdefault(row["type"], EntityType(row["type"], row.get("coarse", "OTHER")))
    return splits, sorted(types.values(), key=lambda entity_type: entity_type.name)
