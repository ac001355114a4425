"""The names found so far, so that a later form of one joins it."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date, timedelta

from modeling.discovery.folding import MAX_ALIASES
from modeling.text import fold

# After this long, a form that only overlaps a name is taken to be something else.
_OVERLAP_WITHIN = timedelta(days=90)
_IGNORED = re.compile("[-#:・. \\u0300-\\u036f]")


@dataclass
class Finding:
    names: list[str]  # best first
    day: date  # on which it was first found
    posts: int  # independent posts on that day
    burst: date | None  # the day on which it passed the threshold; None while it is only rising
    new_sense: bool


def name_key(name: str) -> str:
    """Equal for a name, its hashtag and its spelling without accents."""
    return _IGNORED.sub("", unicodedata.normalize("NFD", fold(name)))


def _parts(name: str) -> list[str]:
    """The name without its first words, longest first, and without its subtitle."""
    words = name.split()
    return [*(" ".join(words[start:]) for start in range(1, len(words))), *name.split(":")[:-1][:1]]


class Register:
    def __init__(self, findings: Iterable[Finding] = ()) -> None:
        self.findings: list[Finding] = []
        self._by_name: dict[str, Finding] = {}
        self._by_part: dict[str, Finding] = {}
        for finding in findings:
            self._add(finding)

    def _add(self, finding: Finding) -> None:
        self.findings.append(finding)
        self._by_name.update(dict.fromkeys(map(name_key, finding.names), finding))
        self._by_part.update(dict.fromkeys(map(name_key, _parts(finding.names[0])), finding))

    def _same(self, name: str, day: date) -> Finding | None:
        if found := self._by_name.get(name_key(name)):
            return found
        overlapping = [self._by_part.get(name_key(name))]
        for part in _parts(name):
            found = self._by_name.get(name_key(part))
            # A surname takes one first name. A second one is another person.
            if found and (" " in part or not any(" " in known for known in found.names)):
                overlapping.append(found)
        return next((found for found in overlapping if found and day - found.day <= _OVERLAP_WITHIN), None)

    def enter(self, seen: Finding) -> None:
        known = self._same(seen.names[0], seen.day)
        if known is None:
            seen.names = self._free(seen.names, None)
            self._add(seen)
            return
        added = self._free(seen.names, known)[: 1 + MAX_ALIASES - len(known.names)]
        known.names += added
        known.burst = known.burst or seen.burst
        self._by_name.update(dict.fromkeys(map(name_key, added), known))

    def _free(self, names: Sequence[str], owner: Finding | None) -> list[str]:
        had = set(map(fold, owner.names if owner else ()))
        return [name for name in names if self._by_name.get(name_key(name), owner) is owner and fold(name) not in had]
