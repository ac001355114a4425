"""What is known about a type before any label: words for it, words near it, and how often it emerges."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache

from modeling.data import EntityType
from modeling.tree import builtin_types, read_fixture

_RARE = 1.0
_CUSTOM = 3.0  # someone who adds a type expects to see it
_NAME_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|[^\W\d_A-Za-z]+")
_FILLERS = {"and", "or", "of", "the", "other", "misc", "thing", "works"}


@dataclass
class Cues:
    prior: float  # how often such entities emerge, on a log scale from 0 (hardly ever) to 5 (daily)
    kinds: set[str]  # words that answer "what is it?"
    topics: set[str] = field(default_factory=set)  # words of posts and links about such an entity
    frames: set[str] = field(default_factory=set)  # words that touch its name, which is written §


def label_of(entity_type: EntityType, language: str) -> str:
    own = entity_type.label_ja if language == "ja" else ""
    return own or entity_type.label_en or " ".join(_name_words(entity_type.name)) or entity_type.name


def _name_words(name: str) -> list[str]:
    return [word for word in map(str.lower, _NAME_WORD.findall(name)) if word not in _FILLERS]


@cache
def _builtin_cues(language: str) -> dict[str, tuple[EntityType, Cues]]:
    rows = {row["type"]: row for row in read_fixture(f"type_cues.{language}.tsv")}
    found = {}
    for entity_type in builtin_types():
        row = rows.get(entity_type.name, {})
        kinds, topics, frames = (set(row.get(column, "").split()) for column in ("kinds", "topics", "frames"))
        cues = Cues(float(row.get("prior", _RARE)), kinds | {label_of(entity_type, language)}, topics, frames)
        found[entity_type.name] = entity_type, cues
    return found


def builtin_twin(entity_type: EntityType) -> str | None:
    """The built-in type with the same name or label, however it is spelled."""
    spellings = {tuple(_name_words(text)) for text in (entity_type.name, entity_type.label_en)} - {()}
    known = [known for known, _ in _builtin_cues("en").values()]
    if entity_type.name in _builtin_cues("en"):
        return entity_type.name
    return next(
        (
            twin.name
            for twin in known
            if spellings & {tuple(_name_words(text)) for text in (twin.name, twin.label_en, twin.label_ja)}
        ),
        None,
    )


def cues_for(types: Sequence[EntityType], language: str) -> list[Cues]:
    """A type also takes the kinds of its built-in descendants that are not among `types`."""
    builtin = _builtin_cues(language)
    twins = [builtin_twin(entity_type) for entity_type in types]
    inherited: dict[str, set[str]] = {}
    for name, (_, cues) in builtin.items():
        while name and name not in twins:
            name = builtin[name][0].parent
        inherited.setdefault(name, set()).update(cues.kinds)
    found = []
    for entity_type, twin in zip(types, twins, strict=True):
        if twin:
            cues = builtin[twin][1]
            found.append(Cues(cues.prior, inherited[twin], cues.topics, cues.frames))
        else:
            label = label_of(entity_type, language)
            found.append(Cues(_CUSTOM, {label, *label.split()[-1:]}, {label, *_name_words(entity_type.name)}))
    return found
