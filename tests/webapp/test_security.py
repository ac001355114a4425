"""The routes outside any project, the proxy's settings, and what leaves the machine. See also projects/test_access."""

import http.client
import ipaddress
import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client

from annotation.jobs.models import JobKind
from annotation.projects.models import User
from annotation.projects.tokens import create_token
from tests.support.programs import wait_until
from tests.support.routes import METHODS, all_routes, everything, fill, project_routes
from tests.support.study import post, run_jobs

OPEN_TO_ALL = {"/login/", "/admin/login/", "/healthz", "/translations.js", "/api/schema/", "/api/docs/"}
OPEN_TO_ALL |= {"/password/<uidb64>/<token>/"}  # It only says that the link is no good.
FOR_MEMBERS = {"/projects/", "/account/", "/account/password/", "/api/v1/projects/"}
MARKUP = '<img src=x onerror="alert(1)">'
# Python tells such a hook of every name that is looked up and every address that is connected to.
WATCH = """
import json, os, sys

def watch(event, arguments):
    if event in ("socket.getaddrinfo", "socket.connect", "socket.sendto"):
        target = arguments[0] if event == "socket.getaddrinfo" else arguments[1]
        with open(os.environ["CALLS"], "a") as calls:
            print(json.dumps(target[0] if isinstance(target, tuple) else target), file=calls)

sys.addaudithook(watch)
"""


@pytest.mark.parametrize("who", ["stranger", "annotator", "adjudicator", "admin"])
def test_outside_the_projects_each_role_opens_only_the_listed_routes(study, who):
    person = {"annotator": study.ann, "adjudicator": study.judge, "admin": study.admin}.get(who)
    create_token(study.bob.user, "Someone else's")
    before, opened = everything(), set()
    for route in set(all_routes()) - {*project_routes(), "/logout/"}:
        for method in METHODS:
            response = (person or Client()).generic(method, fill(route, token=study.bob.user.tokens.get().pk))
            assert response.status_code < 500
            assert "default-src 'self'" in response["Content-Security-Policy"]
            if response.status_code < 300 and route != "/language/":
                opened.add(route)
    creating = {"/projects/new/"} if who == "admin" else set()
    assert opened == OPEN_TO_ALL | (FOR_MEMBERS if person else set()) | creating
    assert everything() == before


def test_an_operator_sees_the_jobs_and_metrics_of_every_project(study, other_study):
    other_study.ann.answer_all(other_study.campaign(entities=2), "emerging")
    User.objects.filter(username="admin").update(is_superuser=True)
    assert "Other" in study.admin.get("/jobs/").text
    metrics = Client(headers={"Authorization": f"Bearer {create_token(study.admin.user, 'Prometheus')}"}).get(
        "/metrics"
    )
    assert 'firstday_posts{project="other"} 6.0' in metrics.text
    assert 'project="other"} 2.0' in metrics.text.partition("TYPE firstday_campaign_answers gauge")[2].splitlines()[1]
    assert Client(headers={"Authorization": "Bearer "}).get("/metrics").status_code == 401


def test_markup_in_a_file_name_or_a_guideline_stays_text(study):
    upload = SimpleUploadedFile(f"{MARKUP}.jsonl", json.dumps(post(1, "Hello")).encode())
    preview = study.admin.post("/p/study/data/", {"what": "posts", "file": upload}).url
    job = study.admin.post(preview, {"confirm": ""}).url
    run_jobs(JobKind.IMPORT_POSTS)
    campaign = study.campaign(guideline=f"{MARKUP} [link](javascript:alert(2)) ![image](https://example.com/a.png)")
    User.objects.filter(username="admin").update(is_superuser=True)
    guideline = [f"{campaign.get_absolute_url()}{page}/" for page in ("guideline", "label")]
    for path in (preview, job, "/p/study/data/", "/p/study/activity/", "/jobs/", *guideline):
        page = study.admin.get(path).text
        assert "&lt;img" in page, path
        assert not [markup for markup in ("<img src=x", 'href="javascript', 'src="https:') if markup in page], path


@pytest.mark.own_stack
def test_behind_a_proxy_the_deployment_check_is_clean_and_only_plain_http_is_redirected(instance):
    instance.environment["FIRSTDAY_URL"] = "https://firstday.example.org"
    assert "no issues (0 silenced)" in instance.run("check", "--deploy", "--fail-level=WARNING").stdout
    instance.serve()
    replies = []
    for scheme in ({"X-Forwarded-Proto": "http"}, {"X-Forwarded-Proto": "https"}, {}):
        connection = http.client.HTTPConnection(instance.url.removeprefix("http://"))
        connection.request("GET", "/login/", headers={"Host": "firstday.example.org", **scheme})
        replies.append(connection.getresponse())
    assert [reply.status for reply in replies] == [301, 200, 200]
    assert "Secure" in replies[1].headers["Set-Cookie"]
    assert "max-age" in replies[1].headers["Strict-Transport-Security"]


@pytest.mark.models
def test_with_the_models_at_hand_nothing_calls_out(instance):
    from modeling.encoders import sentence_encoder
    from modeling.system import System

    System.cold("en"), sentence_encoder()  # Downloads them, if this is the first test that needs them.
    (instance.folder / "sitecustomize.py").write_text(WATCH)
    calls = instance.folder / "calls"
    instance.environment |= {"PYTHONPATH": str(instance.folder), "CALLS": str(calls)}
    instance.python("import socket; socket.getaddrinfo('127.0.0.1', 80)")
    instance.up("--demo")
    (token,) = instance.tokens("demo", "admin", 1)

    def analysed():
        jobs = instance.request("GET", "/api/v1/projects/demo/jobs/", token=token)[1]["results"]
        return any((job["kind"], job["state"]) == ("analyze", "done") for job in jobs)

    wait_until(analysed, 600, "the analysis", pause=1)
    assert all(ipaddress.ip_address(json.loads(line)).is_loopback for line in calls.read_text().splitlines())
