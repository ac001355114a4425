from datetime import UTC, datetime, time

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from modeling.data import Post
from modeling.discovery.bar import threshold_for
from modeling.discovery.scout import Scout
from tests.support.stream import background, day, news

TODAY = 20


def read(scout, offset, pairs):
    moment = datetime.combine(day(offset), time(), UTC)
    scout.read(day(offset), [Post(text, moment, author) for text, author in pairs])


def scouted(*days, quiet=TODAY, threshold=None, language="en"):
    scout = Scout(language, threshold)
    for offset, pairs in enumerate([[]] * quiet + list(days)):
        read(scout, offset, background(language) + pairs)
    return scout


def findings(*days, **options):
    return scouted(*days, **options).register.findings


def names(*days, **options):
    return [finding.names for finding in findings(*days, **options)]


def by_many(*texts):
    return [(text, f"outlet{number}") for number, text in enumerate(texts)]


def test_a_new_name_is_found_on_the_day_of_its_burst():
    (found,) = findings(news("Orvelline", 1), news("Orvelline", 4, start=1))
    assert (found.names, found.day, found.burst, found.posts) == (["Orvelline"], day(TODAY + 1), day(TODAY + 1), 4)
    assert not found.new_sense


@pytest.mark.parametrize("name", ["Harrow Vale", "Quillo 3", "KX-40", "Song of the Marsh", "Tidewall: Ember Coast"])
@pytest.mark.parametrize("style", [str, str.title])
def test_names_of_many_shapes_are_found_in_sentences_and_title_case(name, style):
    assert [found[0] for found in names(news(name, 5, style=style))] == [name]


@pytest.mark.parametrize("name", ["orvelline", "harrow vale", "#marshfest"])
def test_lower_case_posts_and_hashtags_are_read(name):
    assert names(news(name, 5, style=str.lower)) == [[name]]


def test_a_noun_phrase_needs_more_posts_than_a_name():
    assert names(news("the pigeon tax", 4)) == []
    assert names(news("the pigeon tax", 8)) == [["pigeon tax"]]


@pytest.mark.parametrize("name", ["オルベリン", "Quillo 3", "「月見坂の約束」"])
def test_japanese_names_are_found(name):
    texts = ["新作ゲーム、{}が発表された", "{}を遊んでみた", "話題の{}とは何か", "今日も{}で夜更かし"]
    posts = by_many(*(text.format(name) for text in texts))
    assert [found[0] for found in names(posts, language="ja", quiet=30)] == [name.strip("「」")]


@pytest.mark.parametrize("junk", ["March 14", "Week 12", "Tessik-backed", "Brackwater CEO", "Norwegians", "$ORVL"])
def test_dates_modifiers_roles_peoples_and_tickers_are_no_names(junk):
    assert names(news(junk, 8)) == []


def test_a_role_is_no_part_of_a_name():
    assert [found[0] for found in names(news("Senator Ada Quorrel"))] == ["Ada Quorrel"]


def test_partial_forms_fold_into_one_name():
    assert names(news("Ada Quorrel", 3) + news("Quorrel", 3, start=3)) == [["Ada Quorrel", "Quorrel"]]


def test_a_later_form_joins_the_name():
    assert names(news("Quorrel"), news("Ada Quorrel")) == [["Quorrel", "Ada Quorrel"]]
    assert names(news("Harrow Vale"), news("#HarrowVale")) == [["Harrow Vale", "#HarrowVale"]]


def test_two_people_with_one_surname_and_two_models_stay_apart():
    assert [found[0] for found in names(news("Ada Quorrel"), news("Ben Quorrel"))] == ["Ada Quorrel", "Ben Quorrel"]
    assert [found[0] for found in names(news("Orvelline"), news("Orvelline Plus"))] == ["Orvelline", "Orvelline Plus"]


@pytest.mark.parametrize(
    "copy",
    ["RT @first: {}", "{} https://example.org/{}", "{} #tag{}", "Wow: {}", "fan{1}: {0:.48}…"],
)
def test_copies_make_no_burst(copy):
    ((text, _),) = original = news("Orvelline", 1)
    assert names(original + by_many(*(copy.format(text, number) for number in range(30))), threshold=3) == []


def test_one_author_makes_no_burst():
    assert names([(text, "loud") for text, _ in news("Orvelline", 8)]) == []


def test_posts_stuffed_with_tags_make_no_burst():
    assert names([(f"{text} $AA $BB $CC #stocks #money", author) for text, author in news("Orvelline", 8)]) == []


@pytest.mark.parametrize("author", ["", "the only feed"])
def test_a_stream_without_different_authors_is_served(author):
    scout = Scout("en")
    for offset in range(TODAY + 1):
        read(scout, offset, [(text, author) for text, _ in background() + news("Orvelline") * (offset == TODAY)])
    assert [finding.names for finding in scout.register.findings] == [["Orvelline"]]


def test_the_first_days_raise_nothing_and_their_names_stay_known():
    assert names(*[news("Orvelline")] * TODAY, quiet=0) == []


def test_a_name_just_below_the_threshold_is_rising_until_it_bursts():
    (rising,) = findings(news("Orvelline", 2))
    (risen,) = findings(news("Orvelline", 2), news("Orvelline", 3))
    assert (rising.burst, risen.day, risen.burst) == (None, day(TODAY), day(TODAY + 1))


def test_with_a_chosen_threshold_a_name_is_rising_only_if_copies_would_make_it_burst():
    posts = news("Orvelline", 3)
    assert names(posts, threshold=3) == []
    (found,) = findings([*posts, (posts[0][0], "syndicate")], threshold=3)
    assert (found.posts, found.burst) == (3, None)


def test_the_threshold_follows_the_volume():
    assert [threshold_for(volume) for volume in (1, 30, 2000, 64_000)] == [2, 2, 3, 10]


def test_a_common_word_that_becomes_a_name_has_a_new_sense():
    (found,) = findings(news("Lantern", 5))
    assert (found.names, found.new_sense) == (["Lantern"], True)


def test_a_known_name_has_a_new_sense_only_if_it_is_presented_anew():
    earlier = [news("Quorrel", 1, start=1)] * 15 + [[]] * 65
    assert names(*earlier, news("Quorrel", 4), quiet=0) == []
    (found,) = findings(*earlier, news("an app called Quorrel", 4), quiet=0)
    assert (found.names, found.new_sense) == (["Quorrel"], True)


def test_a_stored_scout_goes_on_as_the_original_does():
    scout = scouted(news("Quorrel", 2))
    stored = Scout.load(*scout.dump())
    for each in scout, stored:
        read(each, TODAY + 1, background() + news("Ada Quorrel") + news("Lantern", 5))
    assert len(stored.register.findings) == 2
    assert stored.register.findings == scout.register.findings


@pytest.mark.parametrize("language", ["en", "ja"])
def test_any_text_can_be_read_and_every_name_occurs_in_it(language):
    scout = scouted(language=language)
    pieces = st.sampled_from(["Quillo", "The", "of", "3", ":", "'", "#x", "・", "「", "」", "東京", "ヴェル", "’s"])

    @settings(derandomize=True, max_examples=40, deadline=None)
    @given(st.lists(pieces | st.text(max_size=4), max_size=6), st.sampled_from(["", " "]))
    def check(words, gap):
        posts, before = news(gap.join(words)), len(scout.register.findings)
        read(scout, TODAY, background(language) + posts)
        for finding in scout.register.findings[before:]:
            assert any(finding.names[0] in " ".join(text.split()) for text, _ in posts)

    check()
