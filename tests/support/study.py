"""A small invented study, built through the product's own functions."""

import json
import uuid
from datetime import UTC, datetime, timedelta

from django.test import Client

from annotation.jobs.foreground import run_in_foreground
from annotation.jobs.models import Job, JobKind, JobState
from annotation.jobs.running import run_job
from annotation.labeling.campaigns import create_campaign
from annotation.projects.models import Member, User

START = datetime(2025, 3, 1, 9, tzinfo=UTC)


def post(number, text, day=0, **fields):
    created_at = (START + timedelta(days=day, seconds=number)).isoformat()
    return {"id": f"p{number}", "created_at": created_at, "text": text, "author": f"writer{number % 7}", **fields}


def write_jsonl(path, rows):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path


def run_jobs(*kinds):
    """Do the waiting jobs of these kinds, as a worker would."""
    while job := Job.objects.filter(state=JobState.QUEUED, kind__in=kinds).order_by("pk").first():
        run_job(job.pk)
        job.refresh_from_db()
        assert job.state == JobState.DONE, job.error


class Person(Client):
    """A logged-in member, who speaks to the product through HTTP."""

    def __init__(self, project, username, role):
        super().__init__()
        self.user = User.objects.create(username=username)
        self.member = Member.objects.create(project=project, user=self.user, role=role)
        self.root = f"/api/v1/projects/{project.slug}/"
        self.force_login(self.user)

    def api(self, method, path, body=None, status=None):
        data = "" if body is None else json.dumps(body)
        response = self.generic(method, self.root + path, data, "application/json")
        assert response.status_code == status if status else response.status_code < 300, response.content
        return response.json() if response.content else None

    def turn(self, campaign, **body):
        return self.api("POST", f"campaigns/{campaign.pk}/queue/", body)

    def next_item(self, campaign):
        return next(iter(self.turn(campaign)["items"]), None)

    def answer(self, campaign, item, label="", status=None, **fields):
        marked = [item["posts"][0]["key"]] if label == "emerging" and item["kind"] == "emerging" else []
        body = {
            "key": uuid.uuid4().hex,
            "item": item["id"],
            "revision": item["revision"],
            "label": label,
            "marked": marked,
        }
        return self.api("POST", f"campaigns/{campaign.pk}/answers/", body | fields, status)

    def answer_all(self, campaign, label, **fields):
        """`label` is a label, or a function from the item to one. Returns the items answered."""
        items = []
        while item := self.next_item(campaign):
            self.answer(campaign, item, label(item) if callable(label) else label, **fields)
            items.append(item)
        return items


class Study:
    """A project with its cast: an admin, an adjudicator (`judge`) and three annotators."""

    def __init__(self, project, folder):
        self.project, self.folder = project, folder
        self.admin, self.judge = self.person("admin", "admin"), self.person("judge", "adjudicator")
        self.annotators = self.ann, self.bob, self.cho = [self.person(name) for name in ("ann", "bob", "cho")]

    def person(self, name, role="annotator"):
        prefix = "" if self.project.slug == "study" else f"{self.project.slug}-"
        return Person(self.project, prefix + name, role)

    def load(self, what, rows):
        path = write_jsonl(self.folder / f"{uuid.uuid4().hex}.jsonl", rows)
        return run_in_foreground(self.project, JobKind(f"import_{what}"), path=str(path), name=path.name)

    def add_names(self, count, **fields):
        """Entities "Zorvath 0", "Zorvath 1" and so on, each with a post on each of three days."""
        start = self.project.entities.count()
        names = [f"Zorvath {number}" for number in range(start, start + count)]
        texts = ["Meet {}, a new puzzle game out today", "First look at the trailer for {}", "I finally finished {}"]
        pairs = [(name, day) for name in names for day in range(3)]
        self.load("posts", [post(start * 3 + n, texts[day].format(name), day) for n, (name, day) in enumerate(pairs)])
        self.load("entities", [{"name": name, **fields} for name in names])
        return names

    def campaign(self, kind="emerging", entities=3, **settings):
        """A campaign over the project's entities, of which `entities` are added first."""
        if entities:
            self.add_names(entities, homograph=kind == "first_day")
        return create_campaign(self.project, self.admin.user, self.project.entities.all(), kind=kind, **settings)

    def entity(self, name):
        return self.project.entities.get(name=name)
