from datetime import UTC, date, datetime

import pytest

from modeling.data import Bag, Example, Homograph, ModelUnavailableError, Post
from modeling.system import System
from modeling.training import train
from modeling.tree import builtin_types

pytestmark = pytest.mark.models

TYPES = builtin_types()


def post(text, day=1):
    return Post(text, datetime(2024, 3, day, tzinfo=UTC))


BAGS = [
    Bag("Emberfall", (post("Studio announces Emberfall, a new RPG"), post("Emberfall gameplay shown"))),
    Bag("Harbor", (post("Orlune launches Harbor, an app", 3),), earlier=(post("Boats fill the harbor"),)),
    Bag("Dorn Halvik", (post("Dorn Halvik is charged with fraud again"),)),
    Bag("Varnholt Cup", ()),
]


@pytest.fixture(scope="module")
def trained():
    labels = [(True, "VideoGame"), (True, "Software"), (False, "Criminal"), (None, None)]
    examples = [Example(bag, (), *label) for bag, label in zip(BAGS, labels, strict=True)]
    return train(examples, [], TYPES, language="en").system


def test_a_reading_does_not_depend_on_the_other_bags(trained):
    for bag, together in zip(BAGS, trained.read(BAGS, TYPES), strict=True):
        [alone] = trained.read([bag], TYPES)
        assert (alone.post_scores, alone.typing) == (together.post_scores, together.typing)
        assert alone.emerging_score == pytest.approx(together.emerging_score, abs=1e-6)


def test_a_reading_scores_every_post_and_progress_ends_at_one():
    shares = []
    readings = System.cold("en").read(BAGS, TYPES, shares.append)
    assert [len(reading.post_scores) for reading in readings] == [2, 1, 1, 0]
    assert readings[0].emerging_score > readings[2].emerging_score
    assert shares[-1] == 1


def test_a_saved_system_reads_the_same_and_holds_only_json_and_safetensors(trained, tmp_path):
    trained.save(tmp_path)
    loaded = System.load(tmp_path)
    assert loaded.read(BAGS, TYPES) == trained.read(BAGS, TYPES) != System.cold("en").read(BAGS, TYPES)
    assert loaded.history == trained.history
    assert {path.suffix for path in tmp_path.rglob("*") if path.is_file()} == {".json", ".safetensors"}


def test_an_untrained_paper_system_reads_like_the_default():
    assert System.cold("en", "paper").read(BAGS, TYPES) == System.cold("en").read(BAGS, TYPES)


def test_first_days_are_ranked():
    timeline = (post("Boats fill the harbor"), post("Fog in the harbor", 2), post("Orlune unveils Harbor, an app", 5))
    [days] = System.cold("en").first_days([Homograph("Harbor", timeline, description="An app by Orlune")])
    assert days[0][0] == date(2024, 3, 5)


def test_a_folder_without_a_system_is_refused(tmp_path):
    with pytest.raises(ModelUnavailableError, match="could not be read"):
        System.load(tmp_path)


def test_a_system_trained_on_another_encoder_is_refused(trained, tmp_path, monkeypatch):
    trained.save(tmp_path)
    monkeypatch.setenv("FIRSTDAY_CLOZE_MODEL_EN", str(tmp_path))
    with pytest.raises(ModelUnavailableError, match="Train it again"):
        System.load(tmp_path)


@pytest.mark.parametrize("setting", ["FIRSTDAY_SENTENCE_ENCODER", "FIRSTDAY_CLOZE_MODEL_EN"])
def test_an_encoder_that_cannot_be_read_is_named(setting, tmp_path, monkeypatch):
    monkeypatch.setenv(setting, str(tmp_path))
    with pytest.raises(ModelUnavailableError, match=tmp_path.name):
        System.cold("en").read(BAGS, TYPES)


@pytest.mark.parametrize("arguments", [("fr",), ("en", "huge")])
def test_an_unknown_language_or_family_is_refused(arguments):
    with pytest.raises(ValueError, match="Choose one of"):
        System.cold(*arguments)
