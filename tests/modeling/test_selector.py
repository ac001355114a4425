from dataclasses import replace
from datetime import UTC, datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from modeling.data import Bag, Example, Post
from modeling.selector.labels import labelled_posts
from modeling.selector.model import WordSelector
from modeling.selector.words import MASK, masked_words

pytestmark = pytest.mark.models

NAMES = ["Zorvia", "Quelm", "Brindlo", "Tavrin", "Ossuna", "Merrex", "Plovik", "Yandel"]


def posts(*texts):
    return tuple(Post(text, datetime(2024, 3, 1, tzinfo=UTC)) for text in texts)


@pytest.mark.parametrize(
    ("language", "texts"),
    [
        ("en", ["Orlune announces Zorvia, a new kettle", "Zorvia is still on sale at its lowest price"]),
        ("ja", ["オルネ社、新型ケトル「Zorvia」を発表", "Zorviaが10周年で再びセール"]),
    ],
)
def test_an_announcement_outranks_routine_talk_without_training(language, texts):
    [[announcement, routine]] = WordSelector(language).score([Bag("Zorvia", posts(*texts))])
    assert announcement > 0.5 > routine


def test_a_homograph_post_in_the_new_sense_outranks_one_in_the_old():
    earlier = posts("Fishing boats shelter in the harbor", "Storm damages boats and the harbor wall")
    bag = Bag("Harbor", posts("Boats crowd the harbor as a storm nears", "Orlune's Harbor syncs your notes"))
    [[old, new]] = WordSelector("en").score([replace(bag, earlier=earlier)])
    [[old_alone, new_alone]] = WordSelector("en").score([bag])
    assert new - old > abs(new_alone - old_alone) + 0.3


def test_early_and_prevalent_posts_teach_it_without_labels(tmp_path):
    examples = [
        Example(Bag(name, posts(f"whispers surround {name}")), prevalent=posts(f"invoices mention {name}"))
        for name in NAMES
    ]
    selector = WordSelector("en")
    unseen = [Bag("Halvane", posts("whispers surround Halvane", "invoices mention Halvane"))]
    assert len(set(selector.score(unseen)[0])) == 1

    selector.fit(examples)
    selector.save(tmp_path)

    [[early, late]] = selector.score(unseen)
    assert early > late + 0.2
    assert WordSelector.load(tmp_path).score(unseen) == [[early, late]]


def test_a_post_that_nobody_marked_is_not_a_negative():
    bag = Bag("Zorvia", posts("first", "second", "third"))
    example = Example(bag, emerging=True, marks={0: True, 2: False})
    assert labelled_posts(example) == [(bag.posts[0], True), (bag.posts[2], False)]


def test_one_class_alone_leaves_the_cold_start():
    bags = [Bag(name, posts(f"whispers surround {name}")) for name in NAMES]
    selector = WordSelector("en")
    selector.fit([Example(bag, emerging=True) for bag in bags])
    assert selector.score(bags) == WordSelector("en").score(bags)


def test_names_and_aliases_are_masked_but_not_inside_words():
    words = masked_words("ＺＯＲＶＩＡ Pro beats ZV, says Zorvian", ("Zorvia Pro", "ZV", "Zorvia"))
    assert words[:6] == [MASK, "beats", MASK, ",", "says", "zorvian"]


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.text(max_size=12), st.lists(st.text(max_size=40), max_size=4))
def test_any_text_gets_a_probability(name, texts):
    [scores] = WordSelector("ja").score([Bag(name, posts(*texts))])
    assert len(scores) == len(texts)
    assert all(0 <= score <= 1 for score in scores)
