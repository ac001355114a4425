import numpy as np
import pytest

from modeling.paper import vectors
from modeling.paper.tokens import proper_runs, tokenize, url_tokens
from modeling.paper.vectors import read_vectors


def words(*arguments):
    return [token.word for token in tokenize(*arguments)]


def test_english_posts_get_the_placeholders_of_glove():
    text = "@ann Zorblax Two isn't 4.50, it's FREE https://example.org/zorblax-two"
    assert words(text, "en", ("Zorblax Two",)) == [
        *("<user>", "<name>", "is", "n't", "<number>", ",", "it", "'s", "free", "<url>")
    ]


def test_japanese_posts_are_cut_into_words():
    tokens = tokenize("新作ゾルブラを東京で発表した", "ja", ("ゾルブラ",))
    assert [token.word for token in tokens] == ["新作", "<name>", "を", "東京", "で", "発表", "し", "た"]
    assert proper_runs(tokens) == [["東京"]]


@pytest.mark.parametrize("language", ["en", "ja"])
def test_a_long_post_is_cut_at_35_words(language):
    assert len(words("発表 news " * 20_000, language)) == 35


def test_urls_lose_their_parameters_and_split_at_delimiters():
    assert url_tokens("https://example.org/new-game_on+sale?id=3&x=y") == [
        *("https:", "example.org", "new", "game", "on", "sale")
    ]


@pytest.mark.parametrize("header", ["", "4 2\n"])
def test_glove_and_word2vec_files_give_words_and_entities(tmp_path, header):
    path = tmp_path / "vectors.txt"
    path.write_text(f"{header}Game 1 2 \ngame 9 9\n. . . 3 4\nENTITY/Quill_Box_(console) 5 6\n", encoding="utf-8")
    assert {key: list(row) for key, row in read_vectors(path, ()).items()} == {"game": [1, 2], ". . .": [3, 4]}
    assert np.array_equal(read_vectors(path, (), entities=True)["quillbox"], [5, 6])


def test_a_long_file_reports_progress_and_keeps_only_wanted_rare_words(tmp_path):
    path = tmp_path / "vectors.txt"
    path.write_text("".join(f"w{row} 1\n" for row in range(vectors.COMMON)) + "rare 2\nrarer 3\n")
    shares = []
    found = read_vectors(path, {"rarer"}, shares.append)
    assert 0 < shares[0] < shares[-1] <= 1
    assert "w0" in found and "rarer" in found and "rare" not in found


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "no word vectors"),
        (b"alone\n", "line 1"),
        (b"a 1 2\nb 1\n", "line 2"),
        (b"a 1 2\nb 1 2 3\n", "line 2"),
        (b"a 1 2\nb 1 two\n", "line 2"),
        (b"a 1 nan\n", "finite"),
        (b"\xff\xfe 1 2\n", "UTF-8"),
        (None, "cannot be read"),
    ],
)
def test_a_malformed_vector_file_gets_a_plain_error(tmp_path, content, message):
    path = tmp_path / "vectors.txt"
    if content is not None:
        path.write_bytes(content)
    with pytest.raises(ValueError, match=message):
        read_vectors(path, ())
