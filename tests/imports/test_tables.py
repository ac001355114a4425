import csv
import io
import json
from datetime import date, datetime, time

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from annotation.errors import RefusalError
from annotation.files.spreadsheet import csv_lines
from annotation.files.tables import Columns, read_table

ROW = {"id": "7", "created_at": "2025-03-01T09:30:00Z", "text": "新作, Zorvath"}


def xlsx(**sheets):
    workbook, content = openpyxl.Workbook(), io.BytesIO()
    for name, rows in sheets.items():
        sheet = workbook.create_sheet(name)
        for row in rows:
            sheet.append(row)
    workbook.save(content)
    return content.getvalue()


@pytest.mark.parametrize(
    "content",
    [
        'Tweet ID,Created At,Full Text\r\n7,2025-03-01 09:30,"新作, Zorvath"\r\n,,\r\n',
        "\ufeffsep=;\nMy posts, March;;\n\nid;date;text\n7;1 March 2025 9:30 am;新作, Zorvath\n",
        "ID\t日付\t時刻\t本文\n7.0\t2025年3月1日\t9:30\t新作, Zorvath\n",
        json.dumps([ROW]),
        json.dumps(ROW, indent=2),
        json.dumps({"count": 1, "posts": [ROW]}),
        xlsx(
            Notes=[["Made by hand"]],
            Posts=[
                [],
                [None, "Title"],
                [None, "id", "date", "time", "text"],
                [None, 7, date(2025, 3, 1), time(9, 30), ROW["text"]],
            ],
        ),
        xlsx(Posts=[list(ROW), ["7", datetime.fromisoformat("2025-03-01 09:30"), ROW["text"]]]),
    ],
    ids=["csv", "title", "tsv", "array", "object", "wrapped", "sheets", "xlsx"],
)
def test_a_table_reads_the_same_however_it_was_saved(read_posts, content):
    found = read_posts(content)
    assert (found.posts, found.problems) == (read_posts([ROW]).posts, {})


def test_a_bad_row_of_a_sheet_has_the_sheets_own_number(read_posts):
    found = read_posts(xlsx(Posts=[[], [], ["date", "text"], ["2025-03-01", "Hi"], ["2025-03-01", None]]))
    assert found.problems == {5: "text is missing"}


def test_unknown_headings_are_listed_and_can_be_chosen(read_posts):
    content = "Wann;Zeile;id\n2025-03-01;Hallo, du, da, so;7\n"
    with pytest.raises(RefusalError, match=r"created_at and text. The file has: 'Wann', 'Zeile', 'id'.*--column"):
        read_posts(content)
    (post,) = read_posts(content, columns={"created_at": "wann", "text": "Zeile", "id": ""}).posts
    assert (post.text, len(post.source_id)) == ("Hallo, du, da, so", 24)
    with pytest.raises(RefusalError, match="No column was found for author"):
        read_posts([ROW], columns={"author": "Autor"})


def test_a_stray_quote_swallows_no_other_row(read_posts):
    found = read_posts('date,text\n2025-03-01,"never closed\n2025-03-02,next\n2025-03-03,a,b\n')
    assert (found.texts, list(found.problems)) == (["next"], [2, 4])


@pytest.mark.parametrize("encoding", ["utf-16", "cp932", "euc-jp"])
def test_another_encoding_is_read_once_it_is_named(shell, encoding):
    content = "date,text\n2025-03-01,新作ゲーム\n".encode(encoding)
    assert "encoding (--encoding)" in shell.load("posts", content, fails=True)
    assert not shell.project.posts.exists()
    shell.load("posts", content, "--encoding", encoding)
    assert shell.project.posts.get().text == "新作ゲーム"


@pytest.mark.parametrize("rounded", ["1.47872E+18", "1,47872043132673E+18", "1478720431326732288.0"])
def test_a_rounded_id_is_a_bad_row(read_posts, rounded):
    assert "has been rounded" in read_posts(f"id;date;text\n{rounded};2025-03-01;Hi\n").problems[2]


def test_a_long_number_in_a_sheet_has_been_rounded(read_posts):
    found = read_posts(xlsx(Posts=[["id", "date", "text"], [1478720431326732291, "2025-03-01", "Hi"]]))
    assert "has been rounded" in found.problems[2]


def test_a_column_of_ids_that_end_in_zeros_is_refused(read_posts):
    content = "id,date,text\n1478720431326730000,2025-03-01,Hi\n1478720431326740000,2025-03-01,Ho\n"
    with pytest.raises(RefusalError, match="rounded to 15 digits"):
        read_posts(content)
    assert len(read_posts(content + "1478720431326732291,2025-03-01,Ha\n").posts) == 3


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(st.text("a=+@'\",;\t\n\r é😀", min_size=1).map(str.strip).filter(bool), min_size=1, max_size=5))
def test_what_firstday_writes_as_csv_it_reads_back(texts):
    content = "".join(csv_lines([("id", "text"), *enumerate(texts)]))
    assert len(list(csv.reader(io.StringIO(content, newline="")))) == len(texts) + 1
    rows = read_table(io.BytesIO(content.encode()), Columns((("id",), ("text",)), ("text",)))
    assert [row["text"] for _line, row in rows] == texts
