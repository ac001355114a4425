from contextlib import suppress
from datetime import timedelta

from django.db import transaction
from django.utils import timezone

from annotation.jobs.models import Job, JobKind
from annotation.jobs.queueing import enqueue
from annotation.jobs.running import run_job
from annotation.jobs.sweeping import MAX_ATTEMPTS, recover_stalled


def test_a_job_is_sent_after_the_commit_and_never_after_a_rollback(study):
    """FAULTS 30."""
    with suppress(ZeroDivisionError), transaction.atomic():
        enqueue(study.project, JobKind.SCAN)
        raise ZeroDivisionError
    assert not Job.objects.exists()
    with transaction.atomic():
        enqueue(study.project, JobKind.SCAN)
        assert Job.objects.get().sent_at is None
    assert Job.objects.get().sent_at


def test_a_job_delivered_twice_runs_once_and_equal_jobs_wait_as_one(study):
    job = enqueue(study.project, JobKind.SCAN)
    assert enqueue(study.project, JobKind.SCAN) == job
    assert [run_job(job.pk), run_job(job.pk)] == [True, False]


def test_a_job_waits_for_a_running_one_of_its_kind(study):
    running = Job.objects.create(project=study.project, kind=JobKind.SCAN, state="running")
    job = enqueue(study.project, JobKind.SCAN)
    assert not run_job(job.pk)
    study.admin.api("DELETE", f"jobs/{running.pk}/")
    assert run_job(job.pk)


def test_a_silent_job_is_offered_again_but_not_for_ever(study):
    silent = {"project": study.project, "state": "running", "heartbeat_at": timezone.now() - timedelta(hours=1)}
    Job.objects.create(kind=JobKind.SCAN, attempts=1, **silent)
    Job.objects.create(kind=JobKind.TRAIN, attempts=MAX_ATTEMPTS, **silent)
    Job.objects.create(kind=JobKind.ANALYZE, attempts=1, **silent | {"heartbeat_at": timezone.now()})
    recover_stalled()
    assert list(Job.objects.order_by("pk").values_list("state", flat=True)) == ["queued", "failed", "running"]


def test_a_failure_is_shown_on_the_jobs_page(study):
    job = Job.objects.create(project=study.project, kind=JobKind.IMPORT_POSTS, params={"path": "/no/such", "name": "x"})
    run_job(job.pk)
    assert "No such file" in study.admin.get(job.get_absolute_url()).text


def test_without_a_worker_the_page_says_so_and_labelling_goes_on_in_date_order(study):
    """FAULTS 26 and 27."""
    campaign = study.campaign(audit_share=0)
    assert "No worker is running" in study.ann.get(f"/p/study/campaigns/{campaign.pk}/label/").text
    assert [item["order"] for item in study.ann.answer_all(campaign, "emerging")] == ["date"] * 3
