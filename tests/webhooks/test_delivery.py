import re
from datetime import timedelta

import pytest
from django.db import transaction
from django.db.models import F
from django.utils import timezone
from standardwebhooks import Webhook as Verifier
from standardwebhooks import WebhookVerificationError

from annotation.jobs.models import JobKind
from annotation.webhooks.delivery import enqueue_due
from annotation.webhooks.events import emit
from annotation.webhooks.models import Delivery, EventName, Webhook
from tests.sources.servers import Site
from tests.support.instance import ROOT
from tests.support.study import run_jobs

PAGE = "/p/study/webhooks/"


@pytest.fixture
def receiver(settings):
    settings.ALLOW_PRIVATE_ADDRESSES = True
    with Site().running() as site:
        yield site


@pytest.fixture
def webhook(study, receiver):
    return study.admin.api("POST", "webhooks/", {"url": f"{receiver.url}/hook", "events": EventName.values}, 201)


def tick(**passed):
    time = timedelta(**passed)
    Delivery.objects.update(due_at=F("due_at") - time, queued_at=F("queued_at") - time)
    Webhook.objects.update(resting_until=F("resting_until") - time)
    enqueue_due()
    run_jobs(JobKind.DELIVER_WEBHOOKS)


def test_a_verdict_arrives_with_a_signature_that_the_standard_library_accepts(study, receiver, webhook):
    study.ann.answer_all(study.campaign(entities=1, preset="solo"), "emerging")
    tick()
    (request,) = receiver.requests
    message = Verifier(webhook["secret"]).verify(request.body, dict(request.headers))
    assert (message["type"], message["project"]) == ("verdict.reached", "study")
    assert (message["data"]["name"], message["data"]["verdict"]) == ("Zorvath 0", "emerging")
    with pytest.raises(WebhookVerificationError):
        Verifier(webhook["secret"]).verify(request.body + b" ", dict(request.headers))


def test_the_manuals_example_verifies_a_message(study, receiver, webhook):
    example = {}
    exec(re.search(r"```python\n(.*?)```", (ROOT / "docs/webhooks.md").read_text(), re.DOTALL)[1], example)
    emit(study.project, "entity.emerged", {"name": "ゾルヴァス"})
    tick()
    (request,) = receiver.requests
    assert example["is_genuine"](webhook["secret"], request.headers, request.body)
    assert not example["is_genuine"](webhook["secret"], request.headers, request.body + b" ")


def test_an_event_with_no_listener_costs_one_query(study, other_study, receiver, webhook, django_assert_num_queries):
    study.admin.api("PATCH", f"webhooks/{webhook['id']}/", {"events": ["model.promoted"]})
    for project, event in [(study.project, "verdict.reached"), (other_study.project, "model.promoted")]:
        with django_assert_num_queries(1):
            emit(project, event, pytest.fail)
    with transaction.atomic():
        emit(study.project, "model.promoted", {})
        transaction.set_rollback(True)
    assert not Delivery.objects.exists()


def test_a_failed_message_is_tried_again_ever_later_under_the_same_id(study, receiver, webhook):
    receiver.upcoming = [(500, {}, b""), (302, {"Location": "/elsewhere"}, b""), (404, {}, b"")]
    emit(study.project, "entity.emerged", {})
    for wait in (10, 20, 40):
        tick(minutes=1)
        delivery = Delivery.objects.get()
        assert (delivery.due_at - delivery.attempted_at).total_seconds() == wait
    assert "HTTP 404" in study.admin.get(f"{PAGE}{webhook['id']}/").text
    tick(minutes=1)
    tick(minutes=10)
    (logged,) = study.admin.api("GET", f"webhooks/{webhook['id']}/deliveries/")["results"]
    assert [logged[field] for field in ("state", "attempts", "status", "error")] == ["delivered", 4, 200, ""]
    assert [(sent.path, sent.headers["webhook-id"]) for sent in receiver.requests] == [("/hook", logged["key"])] * 4


def test_a_receiver_that_asks_for_time_gets_none_of_the_backlog_meanwhile(study, receiver, webhook):
    receiver.upcoming = [(429, {"Retry-After": 3600}, b"")]
    for number in range(3):
        emit(study.project, "entity.emerged", {"number": number})
    tick()
    tick(minutes=50)
    assert len(receiver.requests) == 1
    tick(minutes=11)
    while Delivery.objects.filter(state="waiting", due_at__lte=timezone.now()).exists():
        tick()
    assert Delivery.objects.filter(state="delivered").count() == 3 and Webhook.objects.get().failures == 0


def test_a_message_is_given_up_after_three_days_and_can_be_sent_again(study, receiver, webhook, settings):
    key = study.admin.api("POST", f"webhooks/{webhook['id']}/deliveries/", status=202)["id"]
    settings.ALLOW_PRIVATE_ADDRESSES = False
    tick(days=3, seconds=1)
    delivery = Delivery.objects.get()
    assert delivery.state == "failed" and "private address" in delivery.error and receiver.requests == []
    settings.ALLOW_PRIVATE_ADDRESSES = True
    study.admin.api("POST", f"webhooks/{webhook['id']}/deliveries/{key}/retry/", status=202)
    tick()
    assert Delivery.objects.get().state == "delivered"
    emit(study.project, "entity.emerged", {})
    Delivery.objects.filter(pk=key).update(queued_at=timezone.now() - timedelta(days=31))
    tick()
    assert Delivery.objects.get().event == "entity.emerged"


def test_the_page_shows_the_secret_once_and_tests_pauses_and_removes(study, receiver):
    form = {"url": f"{receiver.url}/hush", "events": ["entity.emerged"]}
    assert "start with" in study.admin.post(PAGE, form | {"url": "example.org"}).text
    shown, stored = study.admin.post(PAGE, form).text, Webhook.objects.get()
    own = f"{PAGE}{stored.pk}/"
    assert stored.secret in shown
    assert not any(stored.secret in study.admin.get(path).text for path in (PAGE, own, f"{study.admin.root}webhooks/"))
    assert "hush" not in study.admin.get("/p/study/activity/").text
    study.admin.post(f"{own}test/")
    tick()
    assert "Delivered" in study.admin.get(own).text
    study.admin.post(own, form)
    emit(study.project, "entity.emerged", {})
    assert "Paused" in study.admin.get(PAGE).text and Delivery.objects.count() == 1
    study.admin.post(f"{own}remove/")
    assert not Webhook.objects.exists()


def test_only_the_projects_admins_reach_webhooks(study, other_study, webhook):
    path = f"webhooks/{webhook['id']}/"
    for person, status in [(study.judge, 403), (other_study.admin, 404)]:
        for method, tail in [("GET", ""), ("DELETE", ""), ("GET", "deliveries/"), ("POST", "deliveries/")]:
            person.api(method, path + tail, status=status)
        assert person.get(f"/p/{person.member.project.slug}/{path}").status_code == status
    study.admin.api("DELETE", path, status=204)
