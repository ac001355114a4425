"""With the real models."""

import pytest
from django.core.files.storage import default_storage

from annotation.jobs.models import JobKind, JobState
from annotation.jobs.queueing import add_job
from annotation.jobs.running import run_job
from annotation.labeling.campaigns import create_campaign
from annotation.learning.models import PastPrediction, Prediction
from annotation.learning.training import is_no_worse
from annotation.loop.retraining import enqueue_due, new_verdicts
from tests.support.study import run_jobs


def trainings(study):
    enqueue_due()
    return study.project.jobs.filter(kind=JobKind.TRAIN).order_by("pk")


def retrain_after(study, verdicts):
    study.project.retrain_after = verdicts
    study.project.save()


def answer(study, campaign, count, label):
    for _ in range(count):
        study.ann.answer(campaign, study.ann.next_item(campaign), label)


def test_one_training_starts_at_the_threshold_and_none_when_it_is_off(study):
    campaign = study.campaign("type", 8, preset="solo", audit_share=0)
    retrain_after(study, 3)
    answer(study, campaign, 2, "Film")
    answer(study, campaign, 1, "no_type")
    assert not trainings(study)
    answer(study, campaign, 1, "Film")
    retrain_after(study, 0)
    assert not trainings(study)
    retrain_after(study, 3)
    assert len(trainings(study)) == 1
    answer(study, campaign, 4, "Film")
    assert len(trainings(study)) == 1


@pytest.mark.parametrize("reserving", [{"audit_share": 1}, {"audit_share": 0, "held_out": True}])
def test_verdicts_on_reserved_entities_start_no_training(study, reserving):
    reserved = study.campaign("emerging", 3, preset="solo", **reserving)
    other = study.campaign("type", 0, preset="solo", audit_share=0)
    answer(study, reserved, 3, "emerging")
    answer(study, other, 3, "Film")
    assert new_verdicts(study.project) == 0


def test_a_failed_training_waits_for_new_verdicts(study):
    campaign = study.campaign("type", 4, preset="solo", audit_share=0)
    retrain_after(study, 2)
    answer(study, campaign, 2, "Film")
    job = trainings(study).get()
    study.campaign("emerging", 0, preset="akasaki")  # Now nothing may be learned from.
    run_job(job.pk)
    assert trainings(study).get().state == JobState.FAILED
    assert "The last training failed" in study.judge.get("/p/study/models/loop/").text
    campaign = study.campaign("type", 2, preset="solo", audit_share=0)
    study.ann.answer_all(campaign, "Film")
    assert len(trainings(study)) == 2


def test_an_automatic_version_must_show_that_it_is_no_worse():
    def scores(typing, before):
        part = {"selector": None, "detector": None}
        return part | {"typing": typing and {"micro_f1": typing}, "previous": part | {"typing": {"micro_f1": before}}}

    assert is_no_worse(scores(0.7, 0.7))
    assert not is_no_worse(scores(0.69, 0.7))
    assert not is_no_worse(scores(None, 0.7))


def test_work_is_served_with_no_model_with_one_class_and_with_a_corrupt_model(study):
    campaign = study.campaign("type", 24, preset="solo", audit_share=0)
    retrain_after(study, 20)
    run_jobs(JobKind.REORDER)
    assert not Prediction.objects.exists()
    answer(study, campaign, 20, "Film")

    run_job(trainings(study).get().pk)
    run_jobs(JobKind.REORDER)
    version = study.project.versions.get(active=True)
    assert Prediction.objects.filter(version=version).count() == 4, "only the queue's head is read at once"
    assert sum(row["n"] for row in study.judge.api("GET", "loop/")["per_type"]) == 5
    assert "cases" not in version.scores["typing"]
    answer(study, campaign, 1, "Film")

    with default_storage.open("models/corrupt.zip", "wb") as file:
        file.write(b"not a model")
    study.project.versions.update(archive="models/corrupt.zip")
    analysis = add_job(study.project, JobKind.ANALYZE, study.admin.user)
    run_job(analysis.pk)
    analysis.refresh_from_db()
    assert analysis.error_code == "model_unavailable"
    add_job(study.project, JobKind.REORDER)
    run_jobs(JobKind.REORDER)
    assert len(study.ann.answer_all(campaign, "Film")) == 3


def test_an_analysis_renews_audit_entities_first_and_makes_way_for_a_training(study, serve, predict, monkeypatch):
    monkeypatch.setattr("annotation.learning.analysis.PART", 2)
    study.add_names(5)
    study.project.entities.update(draw=0.9)
    (audited,) = study.add_names(1)
    study.project.entities.filter(name=audited).update(draw=0)
    campaign = create_campaign(study.project, None, study.project.entities.filter(draw=0), kind="type", preset="solo")
    study.ann.answer_all(campaign, "Film")
    serve()
    for entity in study.project.entities.all():
        predict(entity)
    study.project.versions.update(active=False)
    study.project.jobs.all().delete()
    add_job(study.project, JobKind.TRAIN)

    run_job(add_job(study.project, JobKind.ANALYZE).pk)
    assert Prediction.objects.filter(version=None).count() == 1 + 2
    assert list(PastPrediction.objects.values_list("entity__name", "number")) == [(audited, 1)]
    run_jobs(JobKind.ANALYZE)
    assert Prediction.objects.filter(version=None).count() == 6
