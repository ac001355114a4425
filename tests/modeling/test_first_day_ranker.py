from dataclasses import replace
from datetime import UTC, date, datetime, timedelta

import pytest

from modeling.data import EntityType, Homograph, Post
from modeling.emergence.first_day import FirstDayRanker
from modeling.emergence.senses import POSTS_READ, read_timeline

pytestmark = pytest.mark.models

START = datetime(2025, 1, 1, 12, tzinfo=UTC)
SOFTWARE = EntityType("Software", "CREATIVEWORK", "", "software", "ソフトウェア", "An app or other computer program.")
OLD = [
    "Roast parsnip with honey for dinner",
    "Dug up the last parsnip on the allotment",
    "Is parsnip soup meant to be this sweet?",
    "The dog stole a whole parsnip",
    "Sowing parsnip seeds this weekend",
    "Curried parsnip is underrated",
]
FIRST = "Testing a new budgeting app called Parsnip that tracks your spending"
LATER = [
    "Parsnip launches today: the app that sorts your bank spending",
    "Parsnip app review: budgeting made simple",
    "Linked my bank account to Parsnip and my spending is scary",
]


def day(offset):
    return START.date() + timedelta(days=offset)


def posts(dated):
    return tuple(Post(text, START + timedelta(days=offset)) for offset, text in sorted(dated))


PARSNIP = Homograph(
    "Parsnip",
    posts(
        [*enumerate(OLD), (10, FIRST), *((20, text) for text in LATER)]
        + [(30 + offset, f"{text}, again") for offset, text in enumerate(OLD)]
    ),
    type=SOFTWARE,
    description="A budgeting app that tracks spending",
)


def rank(homograph, ranker=None):
    return (ranker or FirstDayRanker("en")).rank([homograph])[0]


def fitted(homographs):
    ranker = FirstDayRanker("en")
    ranker.fit(homographs, seed=0)
    return ranker


@pytest.mark.parametrize("missing", [{}, {"type": None}, {"description": ""}, {"type": None, "description": ""}])
def test_the_quiet_first_day_beats_the_busy_launch(missing):
    assert rank(replace(PARSNIP, **missing))[0][0] == day(10)


def test_japanese_works_without_labels():
    texts = [
        "今日の夕飯はひじきの煮物",
        "ひじきは鉄分が多いらしい",
        "お弁当にひじきを入れた",
        "ひじきご飯を炊きすぎた",
        "新しい家計簿アプリ「ひじき」を公開しました",
        "ひじきのサラダがおいしい",
        "家計簿アプリのひじきで支出を管理している",
    ]
    homograph = Homograph("ひじき", posts(enumerate(texts)), type=SOFTWARE, description="支出を記録する家計簿アプリ")
    assert rank(homograph, FirstDayRanker("ja"))[0][0] == day(4)


def test_the_description_chooses_between_two_new_senses():
    film = [(7, "First trailer for Parsnip, a horror movie"), (25, "Parsnip is the scariest horror movie in cinemas")]
    both = tuple(sorted(PARSNIP.posts + posts(film), key=lambda post: post.time))
    assert rank(replace(PARSNIP, posts=both))[0][0] == day(10)
    assert rank(Homograph("Parsnip", both, description="A horror movie"))[0][0] == day(7)


def test_a_ranking_is_ten_days_with_posts_best_first():
    days, probabilities = zip(*rank(PARSNIP), strict=True)
    assert len(set(days)) == 10
    assert set(days) <= {post.time.date() for post in PARSNIP.posts}
    assert list(probabilities) == sorted(probabilities, reverse=True)
    assert 0.9 < sum(probabilities) <= 1 + 1e-9


def test_tiny_timelines_are_ranked():
    assert rank(Homograph("Parsnip", ())) == []
    assert rank(Homograph("Parsnip", posts([(3, "")]))) == [(day(3), 1.0)]
    assert len(rank(Homograph("Parsnip", posts([(3, "parsnip"), (4, "parsnip")])))) == 2


def test_the_label_is_not_read():
    assert rank(replace(PARSNIP, first_day=day(2))) == rank(PARSNIP)


def test_one_post_is_found_in_a_long_timeline_of_which_little_is_read():
    dated = [(number // 200, OLD[number % len(OLD)]) for number in range(20_000)]
    dated += [(61, FIRST), *((offset, text) for offset in range(70, 100) for text in LATER * 10)]
    long = replace(PARSNIP, posts=posts(dated))
    assert len(read_timeline(long, "en").signals) <= POSTS_READ
    assert rank(long)[0][0] == day(61)
    assert rank(replace(long, type=None, description=""))[0][0] == day(61)


def test_training_moves_towards_the_labels_and_survives_saving(tmp_path):
    ranker = fitted([replace(PARSNIP, first_day=day(20))] * 10)
    assert rank(PARSNIP, ranker)[0][0] == day(20)
    ranker.save(tmp_path)
    assert rank(PARSNIP, FirstDayRanker.load(tmp_path)) == rank(PARSNIP, ranker)


def test_unusable_labels_keep_the_cold_start():
    ranker = fitted([PARSNIP, replace(PARSNIP, first_day=date(1999, 1, 1)), Homograph("Leek", (), first_day=day(1))])
    assert rank(PARSNIP, ranker) == rank(PARSNIP)


def test_progress_is_reported_per_homograph():
    shares = []
    FirstDayRanker("en").rank([PARSNIP, PARSNIP], shares.append)
    assert shares == [0.5, 1]


def test_posts_are_told_apart_by_sense():
    scores = FirstDayRanker("en").sense_scores(PARSNIP, day(10))
    in_new_sense = {post.text for post, score in zip(PARSNIP.posts, scores, strict=True) if score > 0.5}
    assert in_new_sense == {FIRST, *LATER}
    assert scores[: len(OLD)] == [0] * len(OLD)


def test_a_first_day_outside_the_timeline_gives_scores_too():
    ranker = FirstDayRanker("en")
    assert ranker.sense_scores(PARSNIP, day(99)) == [0] * len(PARSNIP.posts)
    assert all(0 < score < 1 for score in ranker.sense_scores(PARSNIP, day(-1)))
    assert ranker.sense_scores(Homograph("Parsnip", ()), day(0)) == []


def test_the_post_that_overturns_a_late_day_is_its_first_challenger():
    ranker = FirstDayRanker("en")
    found = [PARSNIP.posts[index] for index in ranker.challengers(PARSNIP, day(20), count=3)]
    assert found[0].text == FIRST
    assert [post.time.date() < day(20) for post in found] == [True] * 3
    assert ranker.challengers(PARSNIP, day(0)) == []
