import bz2
import gzip
from datetime import UTC, date, datetime

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from hypothesis import given, settings
from hypothesis import strategies as st

from annotation.errors import RefusalError
from annotation.jobs.models import JobKind
from annotation.knowledge import dumps
from annotation.knowledge.models import Alias, KnownTitle, Link
from benchmarks.datasets import DATA
from tests.support.study import post, run_jobs

TITLES = 'page_title\nZorvath\nZorvath_(film)\nZorvat\n"Quill,_Ink"\nTitle\n'
REDIRECTS = "Zorvat\tZorvath\nThe_Zorvath_Movie\tZorvath_(film)#Plot\n"
RESOURCE, TYPE = "<http://dbpedia.org/resource/", "<http://www.w3.org/1999/02/22-rdf-syntax-ns#type>"


def typed(title, *classes):
    return "".join(f"{RESOURCE}{title}> {TYPE} <http://dbpedia.org/ontology/{name}> .\n" for name in classes)


def titles(field="name"):
    return dict(KnownTitle.objects.values_list("title", field))


@pytest.mark.parametrize("order", [1, -1])
def test_files_add_to_each_other_in_any_order(study, load, order):
    table = "title,created,description,aliases\nZorvath (film),2025-03-02,A heist film,Zorv|Zorvath 1\n"
    files = [gzip.compress(TITLES.encode()), REDIRECTS, bz2.compress(typed("Zorvath_(film)", "Film").encode()), table]
    for content in files[::order]:
        assert load(content)["rejected"] == 0
    assert all(load(content)["added"] == 0 for content in files)

    assert set(titles()) == {"Zorvath", "Zorvath (film)", '"Quill, Ink"', "Title"}
    film = KnownTitle.objects.get(title="Zorvath (film)")
    assert (film.name, film.type, film.created, film.description) == (
        "Zorvath",
        "Film",
        date(2025, 3, 2),
        "A heist film",
    )
    assert sorted(Alias.objects.values_list("key", flat=True)) == ["the zorvath movie", "zorv", "zorvat", "zorvath 1"]
    assert list(study.project.snapshots.values_list("title_count", "alias_count")) == [(4, 4)]


def test_triples_give_the_narrowest_type_and_name_a_bad_line(load):
    result = load(
        "# started 2025\n"
        + typed("Ren%C3%A9_Zorv", "Agent", "Person", "SoccerPlayer", "Athlete", "Animal", "Species")
        + typed("Zo\\u00EB_Quill", "Painter")
        + typed("Zo\\u00EB_Quill__1", "CareerStation")
        + f"{RESOURCE}Zorv> <http://dbpedia.org/ontology/wikiPageRedirects> {RESOURCE}René_Zorv> .\n"
        + f"{RESOURCE}Brumble> {TYPE} <http://www.w3.org/2002/07/owl#Thing> .\n"
        + f"{RESOURCE}Cut_off> <http://www.w3\n"
    )
    assert titles("type") == {"René Zorv": "SoccerPlayer", "Zoë Quill": "Painter", "Brumble": ""}
    assert list(Alias.objects.values_list("written", "title")) == [("Zorv", "René Zorv")]
    assert [problem["line"] for problem in result["problems"]] == [12]


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.text(st.characters(exclude_categories=["Cs"]), min_size=1).filter(lambda text: "__" not in text))
def test_an_escaped_title_is_read_as_it_was_written(title):
    escaped = "".join(f"%{byte:02X}" for byte in title.encode())
    assert list(dumps.triple_rows(iter([typed(escaped, "Film")]))) == [(1, {"title": title, "type": "Film"})]


def test_a_title_created_after_the_day_is_not_in_the_snapshot(load):
    rows = [{"name": "Old", "year": 1850}, {"title": "New", "created": "2025-07-01"}, {"name": "Odd", "year": "soon"}]
    result = load(rows)
    assert (result["added"], result["later"], result["problems"][0]["line"]) == (1, 1, 3)
    assert titles("created") == {"Old": date(1850, 1, 1)}


def test_files_that_cannot_be_read_say_why(study, load):
    for content, advice in [
        ("Zorvath Quill\nBrumble Bay\n", "--format titles"),
        ("-- MySQL dump 10.19\nINSERT INTO redirect VALUES (1);\n", "SQL dump"),
        (bz2.compress(TITLES.encode())[:-10], "damaged"),
        (bz2.compress(b"page_title\n" + (b" " * 9999 + b"\n") * 500), "times its packed size"),
        ("en Zorvath 3 0\n", "must give its hour"),
        ("", "empty"),
    ]:
        with pytest.raises(RefusalError, match=advice):
            load(content)
    assert not study.project.snapshots.exists()
    assert load("Zorvath Quill\nBrumble Bay\n", format="titles")["added"] == 2


def test_page_views_and_foreign_titles_stay_out_of_the_snapshots(study, load):
    study.load("posts", [post(1, "Have you met Zorvath Quill?")])
    hour = (
        "de Zorvath_Quill 9 0\nen Zorvath_Quill 3 0\nen Brumble 5 0\nen.m Zorvath_Quill 4 0\nen.b Zorvath_Quill 1 0\n"
    )
    for added in (2, 0):
        result = load(hour, name="pageviews-20250301-080000")
        assert (result["added"], result["unmentioned"]) == (added, 1)
    load("article,timestamp,views\nBrumble,2025030100,7\n")
    load(TITLES, other_language="de")

    assert sorted(study.project.page_views.values_list("key", "until", "views")) == [
        ("brumble", datetime(2025, 3, 2, tzinfo=UTC), 7),
        *(("zorvath quill", datetime(2025, 3, 1, 8, tzinfo=UTC), views) for views in (3, 4)),
    ]
    assert study.project.foreign_titles.filter(language="de", key="zorvath").count() == 1
    assert not study.project.snapshots.exists()
    with pytest.raises(RefusalError, match="another language"):
        load(TITLES, other_language="en")


def test_an_admin_uploads_and_deletes_a_snapshot(study, other_study):
    study.add_names(1)
    file = SimpleUploadedFile("titles.bz2", bz2.compress(b"page_title\nZorvath_0\n"))
    assert study.admin.post("/p/study/knowledge/", {"file": file, "as_of": "2025-01-01"}).status_code == 302
    run_jobs(JobKind.IMPORT_KB)
    (snapshot,) = study.judge.api("GET", "snapshots/")["results"]
    assert (snapshot["as_of"], snapshot["title_count"], Link.objects.get().status) == ("2025-01-01", 1, "known")

    study.judge.api("DELETE", f"snapshots/{snapshot['id']}/", status=403)
    other_study.admin.api("DELETE", f"snapshots/{snapshot['id']}/", status=404)
    study.admin.api("DELETE", f"snapshots/{snapshot['id']}/", status=202)
    run_jobs(JobKind.IMPORT_KB)
    assert not (study.project.snapshots.exists() or KnownTitle.objects.exists() or Link.objects.exists())


@pytest.mark.skipif(not DATA.is_dir(), reason="the shared data is absent")
def test_the_shared_files_import_as_they_are(study, command):
    starts = []
    for path in sorted((DATA / "kb").iterdir()):
        lines = (gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()).splitlines(True)
        starts.append(study.folder / path.stem)
        starts[-1].write_bytes(b"".join(lines[:800]))
    assert command("import_kb", *starts).count(" 0 rejected") == 4
    assert study.project.known_classes.get(name="Person").wikidata == ["Q215627", "Q5"]
    assert KnownTitle.objects.count() > 2300
    assert KnownTitle.objects.exclude(created=None).count() > 1500
