import pytest

from modeling.data import EntityType
from modeling.tree import COARSE, builtin_types, read_fixture
from modeling.typer.cues import builtin_twin, cues_for

TYPES = {entity_type.name: entity_type for entity_type in builtin_types()}


def test_the_tree_has_at_least_185_distinct_types_under_every_coarse_type():
    assert len(TYPES) == len(builtin_types()) >= 185
    assert {entity_type.coarse for entity_type in TYPES.values()} == set(COARSE)


def test_every_type_has_both_labels_and_a_description():
    for entity_type in TYPES.values():
        assert entity_type.label_en.isascii() and entity_type.label_en
        assert not entity_type.label_ja.isascii()
        assert entity_type.description.endswith(".")


def test_a_parent_comes_first_and_has_the_same_coarse_type():
    order = list(TYPES)
    for child in TYPES.values():
        if child.parent:
            assert order.index(child.parent) < order.index(child.name)
            assert TYPES[child.parent].coarse == child.coarse


@pytest.mark.parametrize("language", ["en", "ja"])
def test_cues_belong_to_built_in_types(language):
    assert {row["type"] for row in read_fixture(f"type_cues.{language}.tsv")} <= set(TYPES)


@pytest.mark.parametrize(
    ("name", "twin"),
    [("Film", "Film"), ("sports_team", "SportsTeam"), ("musician", "MusicalArtist"), ("映画", "Film"), ("Font", None)],
)
def test_a_type_is_recognised_under_another_spelling(name, twin):
    assert builtin_twin(EntityType(name, "OTHER")) == twin


def test_a_type_takes_the_words_of_descendants_that_the_project_lacks():
    (alone,) = cues_for([TYPES["Athlete"]], "en")
    beside, _ = cues_for([TYPES["Athlete"], TYPES["GolfPlayer"]], "en")
    assert "golfer" in alone.kinds - beside.kinds
