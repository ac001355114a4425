import html
import re

import pytest
from axe_playwright_python.sync_playwright import Axe

from annotation.labeling.models import Answer

FILLED = {
    "emerging": ("yyy", "nnn", "yyn", "nn", "y"),
    "type": ("ggg", "gfc", "ccf", "ff", "g"),
    "first_day": ("111", "123", "--1", "22", "3"),
    "post": ("yyy", "nny", "n"),
}


def address(campaign, rest="/"):
    return f"/p/study/campaigns/{campaign.pk}/report{rest}"


def listed(person, link):
    return sorted(map(int, re.findall(r">Zorvath (\d+)</a>", person.get(link).text)))


@pytest.mark.parametrize("kind", FILLED)
def test_every_figure_leads_to_a_list_of_items(study, answered, kind):
    campaign = answered(*FILLED[kind], kind=kind)
    campaign.items.update(model_label=Answer.objects.earliest("pk").label, audit=False)
    campaign.items.filter(entity__name="Zorvath 0").update(audit=True)
    page = study.judge.get(address(campaign)).text
    assert not re.search(r"<style|style=", page)
    links = {html.unescape(link) for link in re.findall(r'href="([^"]*/report/items/[^"]*)"', page)}
    assert len(links) > 15
    for link in links:
        text = study.judge.get(link).text
        assert ">Zorvath" in text or "Open items are not listed" in text, link


def test_a_list_holds_the_items_behind_its_figure_and_withholds_open_ones_by_label(study, answered):
    campaign = answered(*FILLED["type"], kind="type")
    ann, bob, cho = (person.user.pk for person in study.annotators)
    expected = {
        "": [0, 1, 2, 3],
        "label=Film": [1, 2],
        "label=Film&label=VideoGame": [1],
        "split=1": [1, 2],
        f"annotator={ann}": [0, 1, 2, 3, 4],
        f"annotator={ann}&annotator={cho}": [0, 1, 2],
        f"annotator={ann}&annotator={bob}&split=1": [1],
        f"without={bob}": [0, 1, 2],
        "left_out=alone": [4],
        "outcome=disputed": [1],
        "guideline=0": [],
        "until=2020-01-01": [],
    }
    assert {query: listed(study.judge, address(campaign, f"/items/?{query}")) for query in expected} == expected
    assert "Open items are not listed (1)" in study.judge.get(address(campaign, "/items/?label=Film")).text
    for query in ("annotator=0", "since=soon", "gold=Film", "apart=-1"):
        assert study.judge.get(address(campaign, f"/items/?{query}")).status_code == 302


def test_only_the_projects_adjudicators_and_admins_see_reports(study, other_study):
    campaign, foreign = study.campaign(), other_study.campaign()
    pages = [address(campaign, rest) for rest in ("/", "/items/", ".csv", ".tex", ".html")]
    routes = [f"{study.ann.root}campaigns/{campaign.pk}/report{rest}" for rest in ("/", ".csv")]
    for path in pages + routes:
        statuses = [person.get(path).status_code for person in (study.judge, study.ann, other_study.admin)]
        assert statuses == [200, 403, 404], path
        assert study.admin.get(path.replace(f"/{campaign.pk}/", f"/{foreign.pk}/")).status_code == 404
    assert study.judge.get(address(campaign, ".pdf")).status_code == 404


@pytest.mark.parametrize(
    ("items", "said"),
    [(["", ""], "No answers yet"), (["y", " n"], "No item was answered by two"), (["nnn"] * 2, "the same label")],
)
def test_a_page_with_no_kappa_says_why(study, answered, items, said):
    assert said in study.judge.get(address(answered(*items))).text


def test_the_page_fits_a_phone_and_passes_axe_in_both_themes(study, answered, visit):
    page = visit(study.judge, address(answered(*FILLED["type"], kind="type")), viewport={"width": 375, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") == 375
    for scheme in ("light", "dark"):
        page.emulate_media(color_scheme=scheme)
        assert [found["id"] for found in Axe().run(page).response["violations"]] == []
