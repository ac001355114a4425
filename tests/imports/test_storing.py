import json

from django.db import connection
from django.test.utils import CaptureQueriesContext

from annotation.corpus.bulk import LARGE_INDEX
from annotation.corpus.models import Post, Stream
from tests.support.study import post

NEIGHBOURS = ["1478720431326732291", "1478720431326732292"]


def test_a_bad_row_is_reported_with_its_line_while_the_rest_loads(shell):
    rows = [post(1, "Good"), post(2, "Bad", created_at="soon"), [1], post(4, "Also good")]
    printed = shell.load("posts", "\n".join(map(json.dumps, rows)) + '\n\n{"id": "p6", "te', fails=True)
    assert "line 2: created_at 'soon' is not a date" in printed
    assert "line 3: it is not a JSON object" in printed
    assert "line 6: it is not valid JSON" in printed
    assert sorted(Post.objects.values_list("text", flat=True)) == ["Also good", "Good"]


def test_a_second_import_adds_nothing_even_without_ids(shell):
    rows = [post(1, "One"), post(2, "Two", id=None), post(3, "Three", id=None, day=2)]
    assert "3 added, 0 known" in shell.load("posts", rows)
    assert "0 added, 3 known" in shell.load("posts", rows)
    stream = Stream.of(shell.project)
    assert (stream.posts, str(stream.first_day), str(stream.last_day)) == (3, "2025-03-01", "2025-03-03")


def test_long_ids_stay_exact_and_distinct(study, shell):
    shell.load("posts", [post(1, "Hi", id=int(number)) for number in NEIGHBOURS])
    assert [row["id"] for row in study.admin.api("GET", "posts/")["results"]] == NEIGHBOURS
    for form in ("jsonl", "csv"):
        shell("export", "posts", "--format", form, "-o", shell.folder / "out")
        assert all(number in (shell.folder / "out").read_text() for number in NEIGHBOURS)
        assert "0 added, 2 known" in shell("import_posts", shell.folder / "out")


def test_both_databases_store_odd_characters_alike(shell):
    written = ["a\0b", "half \ud83d", r"a literal \u0000", "\\N", "tab\t, line\r\n, slash\\", "\\."]
    shell.load("posts", [post(number, text, author=text, urls=[text]) for number, text in enumerate(written)])
    stored = ["a\ufffdb", "half \ufffd", *written[2:]]
    assert list(Post.objects.order_by("pk").values_list("text", "author", "urls")) == [(t, t, [t]) for t in stored]


def test_names_that_look_like_other_things_stay_text(shell):
    names = ["1984", "007", "NA", "null", "TRUE", "1e5"]
    shell.load("entities", "\n".join(["Name", *names]))
    assert list(shell.project.entities.order_by("pk").values_list("name", flat=True)) == names
    assert "0 added, 0 updated, 1 known" in shell.load("entities", [{"name": 1984}])


def test_an_import_does_the_same_indexed_work_in_a_full_project(shell):
    def queries(start):
        with CaptureQueriesContext(connection) as captured:
            shell.load("posts", [post(number, "Zorvath again") for number in range(start, start + 20)])
        return [query["sql"] for query in captured if "corpus_post" in query["sql"]]

    shell.load("entities", [{"name": "Zorvath"}])
    queries(0)
    few = queries(20)
    shell.load("posts", [post(number, "Other") for number in range(100, 5100)])
    many = queries(40)
    assert len(many) == len(few)
    if connection.vendor == "sqlite":
        with connection.cursor() as cursor:
            reads = [sql for sql in many if sql.startswith("SELECT")]
            plans = [row[3] for sql in reads for row in cursor.execute(f"EXPLAIN QUERY PLAN {sql}").fetchall()]
        assert plans
        assert not [plan for plan in plans if plan.startswith("SCAN") or "TEMP" in plan]


def test_the_first_row_with_an_id_counts_in_a_large_project_too(shell):
    shell.load("posts", [post(0, "Old")])
    Stream.objects.update(posts=LARGE_INDEX)
    assert "2 added, 2 known" in shell.load("posts", [post(2, "Z"), post(1, "Y"), post(2, "A"), post(0, "New")])
    assert dict(Post.objects.values_list("source_id", "text")) == {"p0": "Old", "p1": "Y", "p2": "Z"}


def test_a_file_of_types_with_a_bad_row_changes_nothing(shell):
    assert "Nothing was changed" in shell.load("types", "type,coarse\nGadget,DEVICE\n,GROUP\n", fails=True)
    assert not shell.project.types.exists()
