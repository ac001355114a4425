from datetime import UTC, datetime

import pytest

from modeling.data import Bag, EntityType, Example, Post
from modeling.tree import builtin_types
from modeling.typer.model import ClozeTyper

pytestmark = pytest.mark.models

TYPES = builtin_types()
FONT = EntityType("Custom1", "OTHER", description="A typeface or font family for setting text.")
FONT_POSTS = ("Foundry releases Quillane, a serif typeface in nine weights", "Designers love the Quillane font")


def bag(name, *texts, **meta):
    return Bag(name, tuple(Post(text, datetime(2024, 3, 1, tzinfo=UTC), **meta) for text in texts))


def even(bags):
    return [[0.5] * len(item.posts) for item in bags]


def predict(typer, item, types=TYPES):
    return typer.predict([item], even([item]), types)[0]


def best(typer, item, types=TYPES):
    return predict(typer, item, types).types[0][0]


@pytest.fixture(scope="module")
def trained():
    """Taught a house rule that the cold start cannot know: streaming apps count as websites."""
    names = ["Zorvia", "Quelm", "Brindlo", "Tavrin", "Ossuna", "Merrex", "Plovik", "Yandel"]
    examples = [Example(bag(name, f"Download the {name} app to stream music"), type="Website") for name in names]
    examples += [Example(bag(name, f"{name} gameplay trailer shows a boss"), type="VideoGame") for name in names]
    examples += [Example(bag("Orlune", "Orlune is here"), type="NoSuchType")]
    typer = ClozeTyper("en")
    typer.fit(examples, even(example.bag for example in examples), TYPES)
    return typer


@pytest.mark.parametrize(
    ("language", "item", "expected"),
    [
        ("en", bag("Emberfall", "Emberfall gameplay revealed, coming to consoles in May"), "VideoGame"),
        ("en", bag("Ysolde", "Ysolde makes landfall with 120 mph winds", "Coast braces for Ysolde"), "NaturalEvent"),
        ("en", bag("Dorn Halvik", "Dorn Halvik charged with murder", "Dorn Halvik pleads guilty"), "Criminal"),
        ("ja", bag("星屑の灯台", "映画『星屑の灯台』の予告編が公開", "『星屑の灯台』監督が語る"), "Film"),
        ("ja", bag("Kelvo", "Kelvoの使い方とインストール手順", "新しい開発ツールKelvoを試した"), "Software"),
    ],
)
def test_entities_are_typed_without_labels(language, item, expected):
    assert best(ClozeTyper(language), item) == expected


def test_every_type_gets_a_probability_and_the_best_comes_first():
    typing = predict(ClozeTyper("en"), bag("Emberfall", "Emberfall is out"))
    names, probabilities = zip(*typing.types, strict=True)
    assert sorted(names) == sorted(entity_type.name for entity_type in TYPES)
    assert list(probabilities) == sorted(probabilities, reverse=True)
    assert sum(probabilities) == pytest.approx(1)


def test_a_name_without_posts_is_typed_from_the_name():
    typing = predict(ClozeTyper("en"), bag("Varnholt International Airport"))
    assert (typing.types[0][0], typing.support) == ("Airport", ())


def test_the_telling_post_is_the_first_support_and_a_repost_is_left_out():
    telling = "Emberfall gameplay trailer shows the RPG on consoles"
    typing = predict(ClozeTyper("en"), bag("Emberfall", "wow, Emberfall", f"RT @fan: {telling}", telling, "Emberfall?"))
    assert typing.support[0] == 2
    assert sorted(typing.support) == [0, 2, 3]


def test_only_the_posts_with_the_best_scores_are_read():
    item = bag("Ysolde", "Ysolde makes landfall with 120 mph winds", "Ysolde gameplay trailer shows a boss fight")
    storm, game = ClozeTyper("en", top_posts=1).predict([item, item], [[0.9, 0.1], [0.1, 0.9]], TYPES)
    assert (storm.types[0][0], storm.support) == ("NaturalEvent", (0,))
    assert (game.types[0][0], game.support) == ("VideoGame", (1,))


def test_the_words_of_a_link_count():
    def odds(*urls):
        return dict(predict(ClozeTyper("en"), bag("Emberfall", "Emberfall is out", urls=urls)).types)["Film"]

    assert odds("https://example.org/movies/emberfall-trailer") > 1.5 * odds()


def test_labels_correct_the_cold_start_for_unseen_names(trained):
    item = bag("Halvane", "Download the Halvane app to stream music")
    assert (best(ClozeTyper("en"), item), best(trained, item)) == ("Software", "Website")


def test_a_type_with_only_a_description_is_predicted_at_once(trained):
    for typer in ClozeTyper("en"), trained:
        assert best(typer, bag("Quillane", *FONT_POSTS), [*TYPES, FONT]) == FONT.name
        assert best(typer, bag("Emberfall", "Emberfall gameplay revealed"), [*TYPES, FONT]) == "VideoGame"


@pytest.mark.parametrize("text", ["<mask> </s> <pad> {name}", "", "word " * 5000, "\x00🙂"], ids=lambda text: text[:9])
def test_odd_text_is_read_as_text(trained, text):
    typing = predict(trained, bag(text, text, text + "!", urls=("http://[broken",)))
    assert sum(probability for _, probability in typing.types) == pytest.approx(1)
