from django.core.files.uploadedfile import SimpleUploadedFile
from playwright.sync_api import expect

from annotation.jobs.models import Job, JobKind
from annotation.jobs.running import run_job
from tests.support.study import run_jobs

TABLE = "番号,いつ,見出し\n1478720431326732291,01/02/2025 08:00,<b>新作</b> Zorvath\n2,32/02/2025,Broken\n".encode(
    "cp932"
)
OPTIONS = {"encoding": "cp932", "timezone": "Asia/Tokyo", "date_order": "day-first"}
COLUMNS = ["id=番号", "created_at=いつ", "text=見出し"]


def send(person, path, content=TABLE, what="posts", **fields):
    address = path if path.startswith("/") else person.root + path
    return person.post(address, {"what": what, "file": SimpleUploadedFile("mine.csv", content), **fields})


def test_a_table_is_previewed_mapped_imported_and_undone_in_the_browser(study, visit):
    page = visit(study.admin, "/p/study/data/")
    page.get_by_label("File", exact=True).set_input_files({"name": "mine.csv", "mimeType": "text/csv", "buffer": TABLE})
    page.get_by_role("button", name="Preview").click()
    found = page.locator("#found")
    expect(found).to_contain_text("cannot be read in this encoding")
    page.get_by_label("Encoding").select_option("cp932")
    for field, heading in (pair.split("=") for pair in COLUMNS):
        page.get_by_label(field, exact=True).select_option(label=heading)
    expect(found).to_contain_text("day first or month first")
    page.get_by_label("Date order").select_option("day-first")
    page.get_by_label("Time zone").select_option("Asia/Tokyo")
    expect(found.locator("tbody tr").first).to_contain_text(
        "<b>新作</b> Zorvath 2025-01-31 23:00:00 1478720431326732291"
    )
    assert not Job.objects.exists()

    page.get_by_role("button", name="Import").click()
    expect(page.get_by_role("progressbar")).to_be_visible()
    run_jobs(JobKind.IMPORT_POSTS)
    page.reload()
    expect(page.locator("#job tbody")).to_contain_text("3created_at '32/02/2025' is not a date")
    assert study.project.posts.get().source_id == "1478720431326732291"

    page.get_by_text("Undo this import").click()
    page.get_by_role("button", name="Undo the import").click()
    expect(page.get_by_role("heading", name="Undo an import")).to_be_visible()
    run_jobs(JobKind.UNDO_IMPORT)
    page.reload()
    expect(page.locator("#job")).to_contain_text("Posts removed1")


def test_the_api_previews_imports_and_undoes_with_the_same_options(study):
    refusal = send(study.admin, "imports/preview/", **OPTIONS)
    assert (refusal.status_code, refusal.json()["code"]) == (400, "unreadable")
    preview = send(study.admin, "imports/preview/", columns=COLUMNS, **OPTIONS).json()
    assert (preview["rows"][0]["created_at"], preview["problems"][0]["line"]) == ("2025-01-31 23:00:00", 3)
    assert not Job.objects.exists()

    job = send(study.admin, "imports/", columns=COLUMNS, **OPTIONS).json()["id"]
    study.admin.api("POST", f"imports/{job}/undo/", status=409)
    run_jobs(JobKind.IMPORT_POSTS)
    assert study.admin.api("GET", f"jobs/{job}/")["result"]["problems"] == preview["problems"]
    assert str(study.project.posts.get().created_at) == "2025-01-31 23:00:00+00:00"
    study.admin.api("POST", f"imports/{job}/undo/", status=202)
    run_jobs(JobKind.UNDO_IMPORT)
    assert not study.project.posts.exists()
    study.admin.api("POST", f"imports/{job}/undo/", status=409)


def test_an_upload_reports_its_progress(study):
    content = "id,date,text\n" + "".join(f"{number},2025-03-01,Post {number}\n" for number in range(5000))
    shares = []
    run_job(send(study.admin, "imports/", content.encode()).json()["id"], shares.append)
    assert shares == sorted(shares)
    assert len({share for share in shares if 0 < share < 1}) >= 2


def test_answers_are_imported_from_the_page_and_the_api(study):
    content = b"item,annotator,label\nZorvath,ann,new\n"
    address = send(study.admin, "/p/study/data/", content, "answers").url
    assert "Choose the question" in study.admin.post(address, {"confirm": ""}).text
    job = study.admin.post(address, {"confirm": "", "question": "emerging", "labels": "new=emerging"}).url
    assert send(study.admin, "imports/", content, "answers").json()["fields"] == {"kind": ["Answers need it."]}
    send(study.admin, "imports/", content.replace(b"ann,", b"bob,"), "answers", kind="emerging", labels=["new=yes"])
    run_jobs(JobKind.IMPORT_ANSWERS)
    assert "Agreement report" in study.admin.get(job).text
    assert list(study.project.campaigns.values_list("items__answer_count", "items__verdict")) == [(2, "emerging")]


def test_only_the_projects_admin_can_use_an_upload_or_undo(study, other_study):
    address = send(study.admin, "/p/study/data/", b"name\nZorvath\n", "entities").url
    assert study.judge.get(address).status_code == 403
    assert other_study.admin.get(address.replace("/study/", "/other/")).url == "/p/other/data/"
    assert send(study.judge, "imports/preview/").status_code == 403
    study.admin.post(address, {"confirm": ""})
    run_jobs(JobKind.IMPORT_ENTITIES)
    job = Job.objects.get(kind=JobKind.IMPORT_ENTITIES).pk
    study.judge.api("POST", f"imports/{job}/undo/", status=403)
    other_study.admin.api("POST", f"imports/{job}/undo/", status=404)
    assert other_study.admin.post(f"/p/other/imports/{job}/undo/").status_code == 404
