from django.utils import timezone

from annotation.jobs.models import JobKind, Worker
from tests.support.study import run_jobs

POLL = {"HX-Request": "true"}


def test_a_worker_computes_a_large_report_and_without_one_the_page_does(study, monkeypatch):
    monkeypatch.setattr("annotation.reports.current.LARGE", 2)
    campaign = study.campaign()
    for person in (study.ann, study.bob):
        person.answer_all(campaign, "emerging")
    path = f"{campaign.get_absolute_url()}report/"
    assert study.judge.get(path).context["page"].report["answers"] == 6

    Worker.objects.create(name="test", queues=["quick"], seen_at=timezone.now())
    assert "a worker is computing" in study.judge.get(path).text
    assert study.judge.get(path, headers=POLL).status_code == 204
    run_jobs(JobKind.REPORT)
    assert study.judge.get(path, headers=POLL)["HX-Refresh"]

    study.cho.answer_all(campaign, "emerging")
    study.project.jobs.update(finished_at="2025-01-01T00:00Z")
    old = study.judge.get(path)
    assert (old.context["page"].report["answers"], "Newer figures" in old.text) == (6, True)
    assert study.judge.api("GET", f"campaigns/{campaign.pk}/report/")["answers"] == 9
    run_jobs(JobKind.REPORT)
    assert study.judge.get(path).context["page"].report["answers"] == 9
