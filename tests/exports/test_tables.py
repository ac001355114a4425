import csv
import io
import tracemalloc

from django.core.management import call_command

from annotation.entities.sheets import ROW_FIELDS
from annotation.exports.scope import BATCH, Scope
from annotation.exports.writing import export
from annotation.labeling.adjudication import rule
from annotation.labeling.models import Answer
from annotation.radar import missing
from tests.support.study import post

FORMULAS = ["=1+1", "+1", "-1", "@ann hello", "\t=1+1", "'=1+1"]
LONG_IDS = ["1478720431326732291", "1478720431326732292"]


def table(data):
    assert data.startswith(b"\xef\xbb\xbf")
    return list(csv.DictReader(io.StringIO(data.decode("utf-8-sig"), newline="")))


def test_formulas_are_inert_in_csv_and_exact_in_jsonl(study, fetch, rows):
    study.load("posts", [post(number, text, author="@writer") for number, text in enumerate(FORMULAS)])
    study.load("entities", [{"name": "@ann"}])
    study.ann.answer_all(study.campaign(entities=0, name="=Round"), "not_emerging", note="-2+3")
    assert [row["text"] for row in rows(study.judge, "posts")] == FORMULAS
    assert [row["text"] for row in table(fetch(study.judge, "posts", format="csv"))] == [
        f"'{text}" for text in FORMULAS
    ]
    for what in ("posts", "entities", "answers"):
        cells = [cell for row in table(fetch(study.judge, what, format="csv")) for cell in row.values()]
        assert cells and not any(cell.startswith(tuple("=+-@\t\r")) for cell in cells)


def test_posts_come_back_from_csv_as_they_were_with_long_ids_exact(study, other_study, fetch, rows, tmp_path):
    fields = {"urls": ["https://example.org/a,b"], "repost_of": LONG_IDS[0]}
    study.load("posts", [post(n, '@ann "𠮷", 新作\r\nnext', id=int(key), **fields) for n, key in enumerate(LONG_IDS)])
    exported = rows(study.judge, "posts")
    assert [row["id"] for row in exported] == LONG_IDS and exported[1]["created_at"] == "2025-03-01T09:00:01Z"
    (path := tmp_path / "posts.csv").write_bytes(fetch(study.judge, "posts", format="csv"))
    call_command("import_posts", str(path), project="other")
    assert rows(other_study.judge, "posts") == exported


def test_each_answer_is_exported_once_under_a_pseudonym(study, other_study, fetch, rows):
    campaign = study.campaign(entities=1, overlap=2)
    item = study.bob.answer_all(campaign, "not_emerging")[0]
    other_study.ann.answer_all(other_study.campaign(entities=1), "emerging")
    study.bob.answer(campaign, item | {"revision": 1}, "emerging")
    study.ann.answer_all(campaign, "emerging")
    rule(study.judge.user, campaign.items.get(), "not_emerging")
    study.ann.answer(campaign, item | {"revision": 1}, "not_emerging")
    exported = rows(study.judge, "answers")
    assert [(row["annotator"], row["revision"], row["counted"], row["late"]) for row in exported] == [
        ("annotator-1", 2, True, False),
        ("annotator-2", 1, True, False),
        ("annotator-2", 2, False, True),
    ]
    expected = {"entity": "Zorvath 0", "marked": ["p0"], "shown_posts": ["p0", "p1", "p2"], "verdict": "not_emerging"}
    assert exported[0].items() >= (expected | {"note": None, "order": "date", "days_read": []}).items()
    assert table(fetch(study.judge, "answers", format="csv"))[0]["late"] == "false"
    named = rows(study.judge, "answers", names=True, history=True)
    assert [row["annotator"] for row in named] == ["bob", "bob", "ann", "ann"]
    (entity,) = rows(study.judge, "entities")
    assert set(entity) == set(ROW_FIELDS) and entity["verdicts"] == {"emerging": "not_emerging"}
    assert len(rows(study.judge, "posts")) == 3


def test_a_reviewer_who_labels_downloads_nothing_that_they_can_still_answer(study, fetch, rows):
    campaign = study.campaign(entities=1)
    for person in (study.ann, study.bob):
        person.answer_all(campaign, "emerging")
    item = study.judge.next_item(campaign)
    assert list(table(fetch(study.admin, "missing", format="csv"))[0]) == list(missing.FIELDS)
    assert rows(study.judge, "answers") == rows(study.judge, "missing") == []
    assert rows(study.judge, "entities")[0]["verdicts"] == {}
    assert b"data/train" not in fetch(study.judge, "dataset") and b"data/train" in fetch(study.admin, "dataset")
    study.judge.answer(campaign, item, "emerging")
    assert len(rows(study.judge, "answers")) == 3


def test_annotators_outsiders_and_bad_queries_are_refused(study, other_study):
    study.ann.api("GET", "exports/answers/", status=403)
    assert other_study.admin.get(f"{study.admin.root}exports/posts/").status_code == 404
    study.judge.api("GET", "exports/users/", status=404)
    late_validation = "dataset/?validation_from=2025-02-01&test_from=2025-01-01"
    for query in ("posts/?format=parquet", "posts/?ids_only=true", "dataset/?test_from=soon", late_validation):
        assert study.judge.api("GET", f"exports/{query}", status=400)["code"] == "invalid"
    assert study.judge.get(f"{study.judge.root}exports/posts/?format=csv", HTTP_ACCEPT="text/csv").status_code == 200


def test_memory_stays_flat_as_the_export_grows(study):
    study.ann.answer_all(study.campaign(entities=1), "emerging")
    model = {field: getattr(Answer.objects.get(), field) for field in ("item", "user", "shown", "guideline_version")}

    def peaks(count):
        more = range(Answer.objects.count(), count)
        Answer.objects.bulk_create(Answer(revision=number + 1, key=number, **model) for number in more)
        study.load("posts", [post(number + 3, "Nothing new") for number in more])
        for what, file_format in [("answers", "jsonl"), ("posts", "csv")]:
            tracemalloc.start()
            lines = sum(chunk.count(b"\n") for chunk in export(Scope(study.project, history=True), what, file_format))
            yield tracemalloc.get_traced_memory()[1]
            tracemalloc.stop()
            assert lines >= count

    small, large = list(peaks(2 * BATCH)), list(peaks(3 * BATCH))
    assert large[0] < 1.2 * small[0] and large[1] < 1.2 * small[1]
