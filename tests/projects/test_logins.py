from datetime import timedelta
from io import StringIO

import pytest
from axes.models import AccessAttempt
from django.core.management import call_command
from django.test import Client
from django.utils import timezone

from annotation.projects.models import Member, User

OLD, NEW = "tide pool 47", "salt marsh 83"
CHOSEN = {"new_password1": NEW, "new_password2": NEW}


@pytest.fixture
def ann(study):
    study.ann.user.set_password(OLD)
    study.ann.user.save()
    study.ann.force_login(study.ann.user)
    return study.ann


def log_in(password, username="ann", path="/login/", **headers):
    return Client(headers=headers).post(path, {"username": username, "password": password}).status_code


def reset(link):
    client = Client()
    return client.post(client.get(link).headers.get("Location", link), CHOSEN, follow=True)


@pytest.mark.parametrize("path", ["/login/", "/admin/login/"])
def test_five_wrong_passwords_shut_the_door_for_a_quarter_of_an_hour(ann, path):
    spellings = ["ann", " ann", "ann ", "ａｎｎ", "ann"]
    tries = [log_in("guess", name, path, **{"X-Forwarded-For": f"10.0.0.{n}"}) for n, name in enumerate(spellings)]
    assert tries == [200, 200, 200, 200, 429]
    assert (log_in(OLD), log_in("guess", "bob"), ann.get("/p/study/").status_code) == (429, 200, 200)
    assert "guess" not in str(list(AccessAttempt.objects.values()))
    AccessAttempt.objects.update(attempt_time=timezone.now() - timedelta(minutes=16))
    assert log_in(OLD) == 302


def test_changing_a_password_needs_the_old_one_and_ends_the_other_sessions(ann):
    elsewhere = Client()
    elsewhere.force_login(ann.user)
    assert ann.post("/account/password/", CHOSEN | {"old_password": "guess"}).status_code == 200
    assert ann.post("/account/password/", CHOSEN | {"old_password": OLD}).status_code == 302
    assert [client.get("/p/study/").status_code for client in (ann, elsewhere)] == [200, 302]


def test_a_password_link_works_once_lifts_the_lock_and_ends_old_sessions(study, ann):
    assert [log_in("guess") for _ in range(5)][-1] == 429
    link = study.admin.post(f"/p/study/team/{ann.member.pk}/password-link/").context["link"]
    assert reset(link).request["PATH_INFO"] == "/p/study/"
    assert (log_in(OLD), log_in(NEW), ann.get("/p/study/").status_code) == (200, 302, 302)
    assert "no longer works" in reset(link).text
    assert study.project.events.latest("pk").action == "password_link"


def test_an_admin_gets_no_link_to_an_account_that_reaches_further_than_their_own(study, other_study):
    Member.objects.create(project=other_study.project, user=study.ann.user, role="annotator")
    User.objects.filter(username="bob").update(is_superuser=True)
    for person, status in {study.ann: 409, study.bob: 409, study.cho: 201}.items():
        study.admin.api("POST", f"members/{person.member.pk}/password-link/", status=status)
    call_command("reset_password", "bob", stdout=(printed := StringIO()))
    reset(printed.getvalue().strip())
    assert log_in(NEW, "bob") == 302
