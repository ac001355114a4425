import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from annotation.labeling.models import Strategy
from modeling.sampling.batches import BATCH
from modeling.sampling.strategies import STRATEGIES, Candidate, order

every_strategy = pytest.mark.parametrize("strategy", Strategy.values)
guesses = st.lists(st.tuples(st.sampled_from("abc"), st.floats(0, 1)), max_size=3).map(
    lambda pairs: sorted(pairs, key=lambda pair: -pair[1])
)
candidates = st.builds(
    Candidate, guesses, st.floats(0, 1), st.lists(st.text("ab ", max_size=3), max_size=2), st.booleans()
)


def between(first, second, p, *texts):
    return Candidate([(first, p), (second, 1 - p)], p, texts)


def test_every_choice_of_a_campaign_is_a_strategy():
    assert set(Strategy.values) == set(STRATEGIES)


@every_strategy
@settings(max_examples=30, derandomize=True, deadline=None)
@given(pool=st.lists(candidates, max_size=40), known=st.dictionaries(st.sampled_from("abc"), st.integers(0, 9)))
def test_a_strategy_orders_each_candidate_once_and_repeatably(strategy, pool, known):
    ordered = order(strategy, pool, known, seed=3)
    assert sorted(ordered) == list(range(len(pool)))
    assert ordered == order(strategy, pool, known, seed=3)


@every_strategy
def test_500_reposts_of_one_uncertain_post_get_one_place_in_a_batch(strategy):
    story = "Nobody knows what the thing unveiled at the harbour this morning is supposed to be"
    reposts = [between("a", "b", 0.5, f"RT @user{n}: {story}{'!' * (n % 3)} https://t.example/{n}") for n in range(500)]
    others = [between("a", "b", 0.9, f"Story number {n}") for n in range(10 * BATCH)]
    ordered = order(strategy, reposts + others, {})
    for start in range(0, 10 * BATCH, BATCH):
        assert sum(index < 500 for index in ordered[start : start + BATCH]) <= 1


@every_strategy
def test_what_the_newest_model_has_read_comes_first_and_what_none_has_last(strategy):
    pool = [Candidate(), Candidate([("a", 0.5), ("b", 0.5)], 1.0, outdated=True), between("a", "b", 0.99)]
    assert order(strategy, pool, {}) == [2, 1, 0]


def test_margin_asks_the_closest_call_first_and_emerging_the_likeliest():
    pool = [between("a", "b", p) for p in (0.7, 0.5, 0.9)]
    assert order("margin", pool, {}) == [1, 0, 2]
    assert order("emerging", pool, {}) == [2, 0, 1]


def test_the_default_does_not_spend_a_batch_on_one_confusion():
    pool = [*(between("a", "b", 0.5) for _ in range(50)), between("c", "d", 0.6)]
    assert order("margin", pool, {}).index(50) == 50
    assert order("mixed", pool, {}).index(50) < 10


def test_the_default_prefers_a_type_with_few_verdicts():
    pool = [between("common", "x", 0.55), between("rare", "y", 0.56)]
    assert order("mixed", pool, {}) == [0, 1]
    assert order("mixed", pool, {"common": 50}) == [1, 0]
