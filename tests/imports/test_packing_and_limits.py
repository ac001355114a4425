import bz2
import gzip
import io
import json
import zipfile

import openpyxl
import pytest
import pyzstd

from annotation.errors import RefusalError
from annotation.files.rows import FILE_LIMIT, LINE_LIMIT
from tests.support.study import post

LINES = "".join(json.dumps(post(number, f"Post {number}")) + "\n" for number in range(300)).encode()


def zipped(files):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return content.getvalue()


def zip_one(data):
    return zipped({"posts.jsonl": data, "README.txt": "Notes", "__MACOSX/._posts.jsonl": b"\0\5"})


PACKERS = [gzip.compress, bz2.compress, pyzstd.compress, zip_one]


@pytest.mark.parametrize("pack", [*PACKERS, lambda data: zipped({"a.jsonl.gz": gzip.compress(data)})])
def test_a_packed_file_reads_as_the_plain_one(read_posts, pack):
    assert read_posts(pack(LINES)).posts == read_posts(LINES).posts


@pytest.mark.parametrize("pack", PACKERS)
def test_a_cut_off_download_is_not_taken_for_whole(read_posts, pack):
    with pytest.raises(RefusalError, match=r"cut off|cannot be opened"):
        read_posts(pack(LINES)[:-30])


def test_an_x_archive_gives_its_public_tweets_and_their_author(read_posts):
    def script(name, *texts):
        time = "Sat Mar 01 09:30:00 +0000 2025"
        tweets = [{"tweet": {"id_str": text, "created_at": time, "full_text": text}} for text in texts]
        return f"window.YTD.{name}.part0 = {json.dumps(tweets, indent=1)}"

    files = {
        "data/tweets.js": script("tweets", "one", "RT @odo: two"),
        "data/tweets-part1.js": script("tweets", "three"),
        "data/twitter-circle-tweet.js": script("twitter_circle_tweet", "for friends"),
        "data/deleted-tweets.js": script("deleted_tweets", "regretted"),
        "data/account.js": 'window.YTD.account.part0 = [{"account": {"username": "mira", "accountId": "1"}}]',
        "assets/strings.json": "{}",
    }
    posts = [(post.text, post.author, bool(post.repost_of)) for post in read_posts(zipped(files)).posts]
    assert posts == [("one", "mira", False), ("RT @odo: two", "mira", True), ("three", "mira", False)]
    assert read_posts(files["data/account.js"]).posts == []
    with pytest.raises(RefusalError, match="no public posts"):
        read_posts(files["data/twitter-circle-tweet.js"])


def test_a_bad_row_in_a_zip_names_its_file(shell):
    printed = shell.load("posts", zipped({"a.jsonl": LINES, "b.csv": "date,text\nsoon,Hi\n"}), fails=True)
    assert "300 added" in printed
    assert "line 2: created_at 'soon' is not a date" in printed
    assert "(in 'b.csv')" in printed


def too_large(read_posts, content):
    with pytest.raises(RefusalError) as refusal:
        read_posts(content)
    assert refusal.value.code == "too_large"
    return str(refusal.value)


@pytest.mark.parametrize("pack", PACKERS)
def test_a_file_that_unpacks_out_of_all_proportion_is_refused(read_posts, pack):
    assert "300 times its packed size" in too_large(read_posts, pack(b" " * 20_000_000))


def test_packing_has_two_layers_at_most(read_posts):
    assert "2 layers" in too_large(read_posts, gzip.compress(gzip.compress(gzip.compress(LINES))))


def test_an_endless_line_is_refused(read_posts):
    assert "Line 301 is over the limit" in too_large(read_posts, LINES + b"x" * (LINE_LIMIT + 1))


def test_a_file_over_the_limit_is_refused_unread(shell, tmp_path):
    with (tmp_path / "sparse").open("wb") as file:
        file.truncate(FILE_LIMIT + 1)
    assert "over the limit of 4 GB" in shell("import_posts", tmp_path / "sparse", fails=True)


def test_a_sheet_with_a_cell_in_its_far_corner_is_refused(read_posts):
    workbook, content = openpyxl.Workbook(), io.BytesIO()
    workbook.active["A1"], workbook.active["XFD1048576"] = "text", "stray"
    workbook.save(content)
    assert "XFD1048576" in too_large(read_posts, content.getvalue())


def test_deep_nesting_spoils_a_line_and_refuses_a_document(read_posts):
    deep = b'{"a":' * 100_000 + b"1" + b"}" * 100_000
    found = read_posts(LINES + deep)
    assert len(found.posts) == 300
    assert "nested too deeply" in found.problems[301]
    with pytest.raises(RefusalError, match="nested too deeply"):
        read_posts(b"[" + deep + b"]")


def test_an_array_is_read_across_chunks_with_its_lines(read_posts):
    rows = [post(number, "x" * 5000) for number in range(1000)] + [post(1000, "")]
    found = read_posts("[\n" + ",\n".join(map(json.dumps, rows)) + ',\n{"id": "cut')
    assert len(found.posts) == 1000
    assert found.problems[1002] == "text is missing"
    assert "not valid JSON" in found.problems[1003]
