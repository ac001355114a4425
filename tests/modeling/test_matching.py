import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from modeling.matching import NameMatcher, name_spans
from modeling.text import fold, fold_with_origins, folds_in_place

TRICKY = st.text(
    st.sampled_from([*"aZ9 -'’ßﬁİＧｶﾞあ𠮷\n\u0301\u200b™", "👨‍👩‍👧", "🇯🇵"]).map(lambda text: text[0]), max_size=20
)


@pytest.mark.parametrize(
    ("name", "text", "found"),
    [
        ("Vision Pro", "the VISION\u00a0 pro, reviewed", True),
        ("Go", "Going to Chicago", False),
        ("Go", "Go's new release", True),
        ("GPT-4", "ＧＰＴ‑４が登場", True),
        ("GPT-4", "GPT-4o", False),
        ("Atom", "エディタAtomを試す", True),
        ("ガルパン", "劇場版ｶﾞﾙﾊﾟﾝ公開", True),
        ("令和", "新元号は令和です", True),
        ("Ren", "René arrives", False),
        ("Baldur's Gate", "Baldur’s Gate™ 3", True),
        ("C++", "C++23 is out", True),
        ("Threads", "#threads", True),
    ],
)
def test_names_match_whole_words_in_latin_script_and_substrings_in_japanese(name, text, found):
    assert bool(NameMatcher([(name, 1)]).keys_in(fold(text))) is found


def test_overlapping_and_shared_names_are_all_found():
    matcher = NameMatcher([("New York", "city"), ("York Times", "paper"), ("new york", "state")])
    assert matcher.keys_in(fold("The New York Times")) == {"city", "paper", "state"}


@settings(derandomize=True, max_examples=300, deadline=None)
@given(TRICKY, TRICKY)
def test_a_highlight_is_the_name_whatever_stands_around_it(before, after):
    text = f"{before} Ｚorvath {after}"
    assert "Ｚorvath" in [text[start:end] for start, end in name_spans(text, ["zorvath"])]


@settings(derandomize=True, max_examples=300, deadline=None)
@given(TRICKY)
def test_folding_with_origins_folds_alike(text):
    folded, origins = fold_with_origins(text.replace("\u200b", ""))
    assert folded.rstrip() == fold(text)
    assert len(origins) == len(folded)


@settings(derandomize=True, max_examples=500, deadline=None)
@given(st.text("aZ ’“—é日ßẞǅİﬁ™…Ａｶﾞ\u0301\u00ad\u200d\ufe0f\u1100\u1161\U0001f1ef", max_size=6))
def test_a_text_said_to_fold_in_place_does(text):
    if folds_in_place(text, fold(text)):
        assert fold_with_origins(text) == (fold(text), [(place, place + 1) for place in range(len(text))])
