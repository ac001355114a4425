"""Titles that an entity might be, for a person to judge. Every query reads a short range of an index."""

from collections.abc import Iterator
from difflib import SequenceMatcher
from typing import Any

from annotation.corpus.models import Entity
from annotation.knowledge.models import KnownTitle, Snapshot
from annotation.knowledge.reading import current_snapshots, titles_for
from annotation.knowledge.storing import ending_of

_NAMES = 6
_LONGEST_PART = 6
_NEIGHBOURS = 12
_LAST_CHARACTER = "\U0010ffff"
_ALIKE = 0.8


def _parts(key: str) -> set[str]:
    """Runs of whole words."""
    words = key.split()[:_LONGEST_PART]
    return {" ".join(words[start:end]) for end in range(1, len(words) + 1) for start in range(end)}


def _nearby(snapshot: Snapshot, names: list[str]) -> Iterator[tuple[str, KnownTitle]]:
    """Titles that are a name or part of it, that start or end with it, or that sort next to it."""
    key, titles = names[0], snapshot.titles
    yield from ((found, row) for found, _, row in titles_for(snapshot, {*names, *_parts(key)}))
    ending = ending_of(f" {key}" if key.isascii() else key)
    segments = range(snapshot.last_segment + 1)
    for rows in (
        titles.filter(key__gt=key).order_by("key"),
        titles.filter(key__lt=key).order_by("-key"),
        titles.filter(segment__in=segments, ending__range=(ending, ending + _LAST_CHARACTER)),
    ):
        yield from ((row.key, row) for row in rows[:_NEIGHBOURS])


def _likeness(name: str, key: str) -> float:
    short, long = sorted((name, key), key=len)
    if f" {short} " in f" {long} " or (short in long and not long.isascii()):
        # A title that holds the whole name is likelier to be the entity than one that is a word of it.
        return (0.7 if short == name else 0.4) + (0.3 if short == name else 0.5) * len(short) / len(long)
    matcher = SequenceMatcher(None, name, key)
    return matcher.ratio() if matcher.quick_ratio() >= _ALIKE and matcher.ratio() >= _ALIKE else 0


def similar_titles(entity: Entity, limit: int = 6) -> list[dict[str, Any]]:
    """The title, type, description and creation day of each, the most alike first."""
    names = entity.search.split("\n")[:_NAMES]
    scores: dict[str, float] = {}
    shown: dict[str, dict[str, Any]] = {}
    for snapshot in current_snapshots(entity.project):
        for key, row in _nearby(snapshot, names):
            score = max(_likeness(names[0], key), 0.9 * (key in names))
            if score and not row.disambiguation:
                scores[row.title] = max(score, scores.get(row.title, 0))
                known = shown.get(row.title, {})
                fields = ("title", "type", "description", "created")
                shown[row.title] = {field: known.get(field) or getattr(row, field) for field in fields}
    return [shown[title] for title in sorted(scores, key=lambda title: (-scores[title], len(title), title))[:limit]]
