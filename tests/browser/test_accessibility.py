"""Every page passes axe, fits a phone and, in Japanese, shows no English (FAULTS 34)."""

import re

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from annotation.discovery.models import Discovery
from annotation.labeling.models import KindName
from annotation.sources.models import Source
from annotation.webhooks.models import Delivery, EventName, Webhook
from tests.support.predictions import store_prediction
from tests.support.routes import fill, parameters, project_routes
from tests.support.study import post

PHONE, DESKTOP = {"width": 375, "height": 700}, {"width": 1280, "height": 800}
OTHER_PAGES = [
    "/password/x/y/",
    "/projects/",
    "/projects/new/",
    "/account/",
    "/account/password/",
    "/p/study/entities/987654/",
]
# The study's own text is Japanese, so that any Latin word on a page comes from the interface.
NAMES = ["オルベリン", "汐鳴台", "テシックワン", "鳴瀬戸ハルキ", "笹舟屋製菓", "星灯記"]
TEXTS = ["新作『{}』を本日公開", "{}の予告編を見た", "やっと{}を終えた"]
LONG_ADDRESS = "https://news.invalid/" + "0123456789" * 8
LABELS = {
    "emerging": ("emerging", "not_emerging"),
    "post": ("emerging", "not_emerging"),
    "first_day": ("2025-03-01", "2025-03-02"),
    "type": ("VideoGame", "Film"),
    "notability": ("notable", "not_notable"),
}
NAMES_AND_CODES = """
    Firstday Wikipedia Wikidata Wikimedia DBpedia Mastodon Bluesky Jetstream Twitter Reddit Studio Webhook
    Akasaki Färber Fleiss Cohen Gwet Krippendorff Dawid Skene Clopper Pearson Wilson Woodruff Newcombe Student
    statsmodels krippendorff CSV TSV JSON Lines HTML LaTeX Markdown Parquet RSS Atom Triples xlsx gzip zstd zip bz
    API URL ID UTC SHA AC AUC SVC Micro ASCII Esc Enter FW de study Study admin judge ann bob cho
"""
# Addresses, hashes, and names with a dot, such as those of files and events.
CODES = r"(https?|wss)://\S+|[0-9a-f]{64}|[a-z0-9]+(\.[a-z]+)+|Label Studio"
SHOWN_TEXT = """() => {
  const copy = document.documentElement.cloneNode(true);
  const exempt = "script, style, code, kbd, pre, body [lang=en], [translate=no]";
  copy.querySelectorAll(exempt).forEach((node) => node.remove());
  const texts = [], walker = document.createTreeWalker(copy, NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) texts.push(walker.currentNode.data);
  for (const name of ["aria-label", "title", "placeholder", "alt", "label"])
    copy.querySelectorAll(`[${name}]`).forEach((node) => texts.push(node.getAttribute(name)));
  return texts;
}"""
OVERFLOW = """() => Math.max(...[document.documentElement, ...document.querySelectorAll("dialog[open]")]
  .map((box) => box.scrollWidth - box.clientWidth))"""


def add_entities(study):
    pairs = [(name, day) for name in NAMES for day in range(len(TEXTS))]
    study.load("posts", [post(n, TEXTS[day].format(name), day, author="書き手") for n, (name, day) in enumerate(pairs)])
    study.load("entities", [{"name": name, "aliases": [f"{name}改"], "homograph": name in NAMES[:5]} for name in NAMES])
    for name in NAMES:
        store_prediction(study.entity(name), first_days=["2025-03-01"])


def answered_campaign(study, kind):
    """Two items are settled, and one is split and flagged. The rest are still open."""
    campaign = study.campaign(kind, entities=0, name="調査", overlap=2)
    usual, other = LABELS[kind]
    for person, labels in ((study.ann, [usual, other, usual]), (study.bob, [usual, other, other])):
        for label in labels:
            person.answer(campaign, person.next_item(campaign), label, note="迷った", flag=label == other)
    return campaign


@pytest.fixture
def ids(study):
    """Fills the study, and gives the values to try for each route parameter."""
    project = study.project
    project.name, project.language = "研究", "ja"
    project.save()
    add_entities(study)
    campaigns = [
        answered_campaign(study, kind) for kind in sorted(KindName.values, key=lambda kind: kind != "first_day")
    ]
    study.load("entities", [{"name": "予告編"}, {"name": "新作"}])
    for entity in project.entities.exclude(name__in=NAMES):
        Discovery.objects.create(entity=entity, day=entity.last_seen, posts=6)
        store_prediction(entity)
    webhook = Webhook.objects.create(project=project, url=LONG_ADDRESS, events=EventName.values)
    Delivery.objects.create(webhook=webhook, event=EventName.values[0], body="{}")
    study.admin.api("POST", "invitations/", {})
    disputes = [campaign.items.filter(answers__user=study.bob.user).latest("answers__pk").pk for campaign in campaigns]
    for item in disputes:
        study.admin.post(f"/p/study/items/{item}/")  # Opens it for review.
    study.admin.answer(campaigns[0], study.admin.next_item(campaigns[0]), "never")
    return {
        "project": [project.slug],
        "campaign": [campaign.pk for campaign in campaigns],
        "item": [*disputes, campaigns[-1].items.filter(answers=None).first().pk],
        "entity": [study.entity(NAMES[0]).pk, study.entity("新作").pk],
        "job": [project.jobs.order_by("pk").first().pk],
        "source": [Source.objects.create(project=project, service="feed", url=LONG_ADDRESS).pk],
        "webhook": [webhook.pk],
        "extension": ["html"],
    }


def project_pages(study, ids):
    """Reports, items and entities differ much from one to the next, so several of each are taken."""
    for route in project_routes():
        if route.startswith("/api/") or route.endswith("/label/"):
            continue
        first = {name: values[0] for name, values in ids.items()}
        varied = parameters(route)[-1] if route.endswith(("/report/", "<int:item>/", "<int:entity>/")) else "project"
        for value in ids[varied]:
            path = fill(route, **first | {varied: value})
            response = study.admin.get(path)
            if (
                response.status_code == 200
                and "html" in response["Content-Type"]
                and "Content-Disposition" not in response
            ):
                yield path


def screens(page, study, ids):
    """Brings each page and dialog up in turn, and names it."""
    for campaign in ids["campaign"]:
        path = f"/p/study/campaigns/{campaign}/label/"
        page.goto(path)
        expect(page.locator("#item .post").first).to_be_visible()
        yield path
        shared_dialogs = {"s": "#skip-dialog", "h": "#history"} if campaign == ids["campaign"][0] else {}
        for key, dialog in {"?": "#help", **shared_dialogs}.items():
            page.keyboard.press(key)
            expect(page.locator(dialog)).to_be_visible()
            yield path + dialog
            page.keyboard.press("Escape")
    for path in [*project_pages(study, ids), *OTHER_PAGES]:
        page.goto(path)
        page.evaluate("document.querySelectorAll('details').forEach((part) => (part.open = true))")
        yield path
    page.goto("/p/study/radar/?period=all")
    page.click("#show-digest")
    yield "/p/study/radar/#digest"
    page.context.clear_cookies()
    page.goto("/login/")
    yield "/login/"


def serious_violations(page):
    return [
        f"{violation['id']} at {[node['target'][0] for node in violation['nodes'][:3]]}"
        for violation in Axe().run(page).response["violations"]
        if violation["impact"] in ("serious", "critical")
    ]


def overflow(page):
    return [f"{pixels} px too wide"] if (pixels := page.evaluate(OVERFLOW)) > 0 else []


def english(page):
    text = re.sub(CODES, " ", " ".join(page.evaluate(SHOWN_TEXT)))
    words = [word for word in dict.fromkeys(re.findall(r"[A-Za-zä]{2,}", text)) if word not in NAMES_AND_CODES.split()]
    return [f"English: {' '.join(words[:30])}"] if words else []


def test_in_japanese_on_a_dark_phone_every_page_passes_axe_fits_and_shows_no_english(study, ids, visit):
    page = visit(study.admin, "/projects/", locale="ja-JP", color_scheme="dark", viewport=PHONE, bypass_csp=True)
    faults = {name: [*serious_violations(page), *overflow(page), *english(page)] for name in screens(page, study, ids)}
    assert_none(faults)


def test_in_english_every_page_fits_a_phone_and_passes_axe_on_a_light_desktop(study, ids, visit):
    page = visit(study.admin, "/projects/", color_scheme="light", viewport=DESKTOP, bypass_csp=True)
    faults = {}
    for name in screens(page, study, ids):
        faults[name] = serious_violations(page)
        page.set_viewport_size(PHONE)
        faults[name] += overflow(page)
        page.set_viewport_size(DESKTOP)
    assert_none(faults)


def assert_none(faults):
    assert len(faults) > 50, "Pages are missing from the tour."
    listed = [f"{name}: {fault}" for name, found in faults.items() for fault in found]
    assert not listed, "\n".join(listed)
