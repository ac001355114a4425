"""The items that every tool gets: an invented name in front of two real headlines, about the length of a tweet."""

from collections.abc import Iterable, Iterator
from datetime import UTC, datetime, timedelta
from functools import cache
from itertools import islice
from pathlib import Path
from typing import Any

import orjson

from benchmarks.datasets import STREAMS, stream_rows

OVERLAP, ANNOTATORS, POSTS_PER_ITEM = 3, 8, 10
SLUG, PASSWORD = "study", "benchmark only"
START = datetime(2022, 1, 1, tzinfo=UTC)
POSTS_A_DAY = 20_000
_SYLLABLES = ["ka", "ven", "tor", "mi", "zu", "bel", "ro", "dax", "ni", "qua"]
_HEADLINES = 200_000


@cache
def _headlines() -> list[dict[str, Any]]:
    return list(islice(stream_rows(STREAMS["en"]), _HEADLINES))


def name_of(item: int) -> str:
    return "".join(_SYLLABLES[int(digit)] for digit in f"{item:06}"[::-1]).capitalize()


def post(number: int, name: str) -> dict[str, Any]:
    headlines = _headlines()
    first, second = headlines[number % len(headlines)], headlines[(number * 7 + 1) % len(headlines)]
    return {
        "id": str(10**18 + number),
        "created_at": START + timedelta(seconds=number * 86_400 // POSTS_A_DAY),
        "text": f"{name}: {first['text'][:140]}. {second['text'][:140]}",
        "author": first["author"],
        "urls": first["urls"][:1],
    }


def write_jsonl(path: Path, rows: Iterable[dict[str, Any]]) -> Path:
    with path.open("wb") as file:
        file.writelines(orjson.dumps(row) + b"\n" for row in rows)
    return path


def one_post_each(items: int) -> Iterator[dict[str, Any]]:
    """A peer's item is one post. Firstday's has ten, which it ranks and folds."""
    return (post(item, name_of(item)) for item in range(items))
