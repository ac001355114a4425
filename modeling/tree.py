"""The built-in type tree: DBpedia classes under the six coarse types of Akasaki et al. (2021), and OTHER."""

import csv
from importlib.resources import files

from modeling.data import EntityType

COARSE = {
    "PERSON": {"en": "Person", "ja": "人物"},
    "CREATIVEWORK": {"en": "Creative work", "ja": "作品"},
    "LOCATION": {"en": "Location", "ja": "場所"},
    "GROUP": {"en": "Group", "ja": "組織"},
    "EVENT": {"en": "Event", "ja": "イベント"},
    "DEVICE": {"en": "Device", "ja": "機器"},
    "OTHER": {"en": "Other", "ja": "その他"},
}


def read_fixture(name: str) -> list[dict[str, str]]:
    """The rows of a tab-separated file in `fixtures/`."""
    lines = (files("fixtures") / name).read_text(encoding="utf-8").splitlines()
    return list(csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE, restval=""))


def builtin_types() -> list[EntityType]:
    """Every built-in type, parents first. A parent is the nearest DBpedia ancestor of the same coarse type."""
    return [EntityType(row.pop("type"), **row) for row in read_fixture("types.tsv")]
