"""What each experiment trains and tests on."""

from dataclasses import dataclass
from datetime import date
from functools import cache

from benchmarks.datasets import entity_examples, homograph_examples, label_types
from modeling.data import EntityType, Example

# Each leaves a little under half of the emerging entities for testing.
FIRST_TEST_DAY = {"en": date(2023, 4, 1), "ja": date(2018, 1, 1)}


@dataclass(frozen=True)
class Split:
    types: list[EntityType]
    training: list[Example]
    tests: dict[str, list[Example]]


def _is_late(example: Example, language: str) -> bool:
    return (example.bag.cutoff or date.min) >= FIRST_TEST_DAY[language]


@cache
def split(language: str) -> Split:
    examples = entity_examples(language)
    late = [example for example in examples if _is_late(example, language) and example.type]
    tests = {
        "emerging": [example for example in late if example.emerging],
        "known": [example for example in late if example.emerging is False],
        "homographs": [example for example in homograph_examples(language) if _is_late(example, language)],
    }
    training = [example for example in examples if not _is_late(example, language)]
    return Split(label_types(), training, {name: test for name, test in tests.items() if test})
