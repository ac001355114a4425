from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest

from modeling.data import Bag, Example, ModelUnavailableError, Post
from modeling.emergence.detector import Detector

pytestmark = pytest.mark.models

NOW = datetime(2025, 3, 4, 12, tzinfo=UTC)


def bag(name, *texts, days_apart=0):
    posts = [
        Post(text.format(name), NOW - timedelta(days=days_apart * age), f"author{age}")
        for age, text in enumerate(reversed(texts))
    ]
    return Bag(name, tuple(reversed(posts)), cutoff=NOW.date())


def launch(name):
    return bag(name, "Startup unveils {}, a new budgeting app", "What is {}? The app launches today")


def obituary(name):
    return bag(name, "{} again wins best actor", "Veteran actor {} dies at 88", days_apart=60)


def level(bags):
    return [[0.5] * len(item.posts) for item in bags]


def score(detector, *bags):
    return detector.score(bags, level(bags))


def fitted(examples, **options):
    detector = Detector("en")
    detector.fit(examples, level([example.bag for example in examples]), seed=0, **options)
    return detector


def contrary_examples(count, distant=False):
    """A team for whom launches do not count and obituaries do."""
    names = [start + end for start in ("Vor", "Quel", "Bram", "Tis") for end in ("nick", "dane", "lowe", "mir", "wyn")]
    return [
        Example(make(name), emerging=make is obituary, distant=distant)
        for name in names[:count]
        for make in (launch, obituary)
    ]


def test_without_labels_a_launch_is_emerging_and_an_obituary_is_not():
    new, old = score(Detector("en"), launch("Orvelline"), obituary("Hal Brennock"))
    assert 0 < old < 0.5 < new < 1


def test_japanese_works_without_labels():
    new, old = score(
        Detector("ja"),
        bag("オルベリン", "新しい家計簿アプリ「{}」を発表", "{}とは？本日配信開始"),
        bag("霧ヶ畑ソウ", "{}、デビュー50周年", "俳優の{}さんが死去、88歳", days_apart=60),
    )
    assert old < 0.5 < new


def test_a_date_in_a_launch_post_is_not_emerging():
    assert score(Detector("en"), bag("March 4", "New app launches on {}", "Startup unveils a phone on {}"))[0] < 0.5


def test_a_long_history_lowers_the_score_unless_it_belongs_to_an_older_sense():
    fresh = launch("Parsnip")
    old = replace(fresh, daily={NOW.date() - timedelta(days=age): 2 for age in range(0, 300, 10)})
    homograph = replace(old, earlier=(Post("Roast parsnip again", NOW - timedelta(days=10)),))
    fresh_score, old_score, homograph_score = score(Detector("en"), fresh, old, homograph)
    assert old_score < fresh_score <= homograph_score


def test_reposts_do_not_change_the_score():
    plain = launch("Orvelline")
    reposts = tuple(Post(f"RT @first: {plain.posts[0].text}", NOW, f"fan{number}") for number in range(30))
    once, often = score(Detector("en"), plain, replace(plain, posts=plain.posts + reposts))
    assert once == pytest.approx(often)


def test_only_the_order_of_post_scores_matters():
    busy = bag("Orvelline", *(f"{{}} fact number {number}" for number in range(20)))
    scores = [number * 7 % 20 / 20 for number in range(20)]
    first, second = Detector("en").score([busy, busy], [scores, [value / 100 for value in scores]])
    assert first == pytest.approx(second)


def test_labels_overturn_the_cold_start():
    new, old = score(fitted(contrary_examples(10)), launch("Orvelline"), obituary("Hal Brennock"))
    assert new < 0.5 < old


def test_two_labels_do_not():
    new, old = score(fitted(contrary_examples(1)), launch("Orvelline"), obituary("Hal Brennock"))
    assert old < 0.5 < new


def test_distant_labels_count_for_less():
    by_people, distant = (score(fitted(contrary_examples(5, flag)), launch("Orvelline")) for flag in (False, True))
    assert by_people < distant


@pytest.mark.parametrize("label", [True, False, None])
def test_one_class_keeps_the_cold_start(label):
    detector = fitted([replace(example, emerging=label) for example in contrary_examples(3)])
    assert score(detector, launch("Orvelline")) == score(Detector("en"), launch("Orvelline"))


def test_a_score_does_not_depend_on_the_other_bags():
    detector = fitted(contrary_examples(3))
    together = score(detector, obituary("Hal Brennock"), launch("Orvelline"))
    assert score(detector, launch("Orvelline")) == pytest.approx(together[1:], abs=1e-5)


def test_odd_bags_get_a_score():
    empty, *others = score(Detector("en"), Bag("Orvelline", ()), bag("???", ""), bag("42", "no name here 🎉"))
    assert empty == 0
    assert all(0 <= value <= 1 for value in others)
    assert score(Detector("en")) == []


def test_progress_rises_to_one():
    shares = []
    fitted(contrary_examples(3), progress=shares.append)
    assert shares == sorted(shares)
    assert shares[-1] == 1


@pytest.mark.parametrize("count", [0, 3])
def test_a_saved_detector_gives_the_same_scores(count, tmp_path):
    detector = fitted(contrary_examples(count))
    detector.save(tmp_path)
    assert score(Detector.load(tmp_path), launch("Orvelline")) == score(detector, launch("Orvelline"))


def test_a_missing_model_or_another_encoder_is_refused(tmp_path, monkeypatch):
    with pytest.raises(ModelUnavailableError, match="could not be read"):
        Detector.load(tmp_path)
    fitted(contrary_examples(1)).save(tmp_path)
    monkeypatch.setenv("FIRSTDAY_SENTENCE_ENCODER", str(tmp_path))
    with pytest.raises(ModelUnavailableError, match="another encoder"):
        Detector.load(tmp_path)


def test_bad_input_is_explained():
    with pytest.raises(ValueError, match="Unknown language"):
        Detector("fr")
    with pytest.raises(ValueError, match="1 bags but 0"):
        Detector("en").score([launch("Orvelline")], [])
    with pytest.raises(ValueError, match="2 posts but 1"):
        Detector("en").score([launch("Orvelline")], [[0.5]])
