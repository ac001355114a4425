"""Answers in the browser lead, through real workers and models, to a new version and a new order."""

import json

from playwright.sync_api import expect

from tests.support.pages import sign_up
from tests.support.programs import wait_until
from tests.support.study import post, write_jsonl

THINGS = ["puzzle game", "film", "phone", "novel", "album", "startup"]
SET_UP = """
from annotation.labeling.campaigns import create_campaign
project = Project.objects.get()
Project.objects.update(retrain_after=20)
create_campaign(project, None, project.entities.all(), kind="type", preset="solo", audit_share=0)
"""
POSITIONS = "print([list(row) for row in Item.objects.values_list('pk', 'position')])"


def test_answers_lead_to_a_new_version_and_a_new_order(instance, new_page):
    names = [f"Zorvath {number}" for number in range(36)]
    posts = [post(n, f"Meet {name}, a new {THINGS[n % 6]} out today") for n, name in enumerate(names)]
    instance.run("import_posts", write_jsonl(instance.folder / "posts.jsonl", posts), "--project=news")
    entities = write_jsonl(instance.folder / "names.jsonl", [{"name": name} for name in names])
    instance.run("import_entities", entities, "--project=news")
    instance.python(SET_UP)
    instance.up()
    page = sign_up(new_page(base_url=instance.url), instance.first_link, "lead")

    def get(path):
        return page.request.get(f"/api/v1/projects/news/{path}").json()["results"]

    def wait_for_workers(kind):
        def have_ended():
            jobs = get("jobs/")
            assert not [job["error"] for job in jobs if job["state"] == "failed"]
            return kind in {job["kind"] for job in jobs} and {job["state"] for job in jobs} == {"done"}

        wait_until(lambda: page.wait_for_timeout(400) or have_ended(), 600, kind)

    def answer(count):
        for _ in range(count):
            name = page.locator("#name").inner_text()
            page.keyboard.press("2")  # The second suggestion, so that the model has something to learn.
            expect(page.locator("#name")).not_to_have_text(name)
            expect(page.locator("#item")).to_be_visible()

    def queue():
        return dict(json.loads(instance.python(POSITIONS)))

    wait_for_workers("reorder")
    before = queue()
    page.goto("/p/news/campaigns/1/label/")
    expect(page.locator("#item")).to_be_visible()
    answer(20)
    in_hand = page.locator("#item").inner_text()
    wait_for_workers("train")

    after = queue()
    assert after != before
    assert sorted(after.values()) == sorted(before.values())
    assert all(after[item] == place for item, place in before.items() if place <= 21)
    assert page.locator("#item").inner_text() == in_hand
    page.goto("/p/news/models/loop/")
    expect(page.get_by_role("row", name="v1")).to_contain_text("Serving")
