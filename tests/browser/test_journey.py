"""A small study from import to export, with real workers and models."""

import json
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.support.demo import demo_entities, demo_rows
from tests.support.pages import sign_up
from tests.support.study import write_jsonl

KEYS = {"emerging": "y", "first_day": "Enter", "type": "1"}


@pytest.mark.models
def test_import_rank_label_report_and_export(instance, new_page):
    instance.run("import_posts", write_jsonl(instance.folder / "posts.jsonl", demo_rows("posts")), "--project=news")
    instance.run(
        "import_entities",
        write_jsonl(instance.folder / "names.jsonl", demo_entities("Drizzle", "Heron")),
        "--project=news",
    )
    instance.up()
    admin = sign_up(new_page(base_url=instance.url), instance.first_link, "lead")
    admin.goto("/p/news/entities/new/")
    admin.fill("[name=name]", "Tavo Renquillo")
    admin.keyboard.press("Enter")
    expect(admin.locator(".stats")).to_contain_text("2025-02-01")
    expect(admin.get_by_text("What the model says")).to_be_visible(timeout=600_000)

    people = []
    for name in ("ann", "bob", "cho"):
        admin.goto("/p/news/team/")
        admin.get_by_role("button", name="Create a link").click()
        people.append(sign_up(new_page(), admin.input_value("#link"), name))
    # First days come first, since the other questions would give them away.
    for kind, items in [("first_day", 2), ("emerging", 3), ("type", 3)]:
        admin.goto("/p/news/campaigns/new/")
        admin.check(f"[value={kind}][name=kind]")
        admin.get_by_text("settings other than the preset's").click()
        admin.fill("[name=audit_percent]", "0")
        admin.get_by_role("button", name="Create the campaign").click()
        for number, person in enumerate(people):
            person.goto(f"{admin.url}label/")
            for done in range(items):
                expect(person.locator("#item")).to_be_visible()
                expect(person.locator("#item")).not_to_contain_text("Date order")
                dissent = {"type": "2"}.get(kind, "n") if number == 2 and done == 0 else None
                person.keyboard.press(dissent or KEYS[kind])
            expect(person.get_by_text("You are done")).to_be_visible()
        admin.get_by_role("link", name="Report").click()
        expect(admin.locator("main")).to_contain_text("Fleiss")
        expect(admin.locator("main")).to_contain_text("cho")

    admin.goto("/p/news/data/")
    with admin.expect_download() as download:
        admin.get_by_role("button", name="answers").click()
    answers = [json.loads(line) for line in Path(download.value.path()).read_text().splitlines()]
    assert (len(answers), {answer["order"] for answer in answers}) == (24, {"ranked"})
    verdicts = {row["name"]: row["verdicts"] for row in instance.export("entities", "news")}
    assert set(verdicts["Drizzle"]) == set(KEYS)
