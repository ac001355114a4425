"""Telling which column holds which field."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import lru_cache

from annotation.errors import RefusalError
from modeling.text import fold

_LONGEST = 200


@lru_cache(maxsize=4096)
def _plain(heading: str) -> str:
    return re.sub(r"[\W_]", "", fold(heading))


@dataclass(frozen=True)
class Columns:
    """The fields that a reader wants, each with the other headings that people give it, most fitting first."""

    headings: tuple[tuple[str, ...], ...]
    required: tuple[str, ...]
    # Fields that hold long numbers, which spreadsheets round.
    ids: tuple[str, ...] = ()
    # The user's own pairs of field and heading. An empty heading means that no column holds the field.
    chosen: tuple[tuple[str, str], ...] = ()

    @property
    def fields(self) -> list[str]:
        return [headings[0] for headings in self.headings]

    def choose(self, chosen: Mapping[str, str]) -> "Columns":
        if unknown := [field for field in chosen if field not in self.fields]:
            raise RefusalError(f"There is no field {unknown[0]!r}. The fields are: {', '.join(self.fields)}.")
        return replace(self, chosen=tuple(chosen.items()))

    def locate(self, found: Iterable[str]) -> dict[str, str]:
        """Map each wanted field to the heading in `found` that holds it."""
        found = list(found)
        plain = {_plain(heading[:_LONGEST]): heading for heading in reversed(found)}
        chosen = dict(self.chosen)
        located = {}
        for field, *others in self.headings:
            for name in filter(None, [chosen[field]] if field in chosen else [field, *others]):
                if heading := name if name in found else plain.get(_plain(name)):
                    located[field] = heading
                    break
        return located

    def missing(self, found: Iterable[str]) -> list[str]:
        """The fields that are required, or that the user chose a column for, and that no heading holds."""
        located = self.locate(found)
        wanted = dict.fromkeys([*self.required, *(field for field, heading in self.chosen if heading)])
        return [field for field in wanted if field not in located]
