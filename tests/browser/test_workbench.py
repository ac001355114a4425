import pytest
from django.contrib.sessions.models import Session
from playwright.sync_api import expect

from annotation.labeling.models import Answer, Lease
from tests.support.predictions import store_prediction
from tests.support.study import post


@pytest.fixture
def bench(study, visit):
    def open_bench(campaign, person=study.ann, **options):
        page = visit(person, f"/p/study/campaigns/{campaign.pk}/label/", **options)
        expect(page.locator("#item")).to_be_visible()
        return page

    return open_bench


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def until(page, condition):
    """Playwright delivers events only while it is called, so waiting goes through it."""
    for _ in range(600):
        if condition():
            return
        page.wait_for_timeout(50)
    raise AssertionError("The condition never held.")


def stored(page, count):
    until(page, lambda: Answer.objects.count() >= count)
    expect(page.locator("#status")).to_have_text("All saved")
    return list(Answer.objects.order_by("pk"))


def test_offline_the_next_item_is_there_and_answers_are_sent_later_once(study, bench):
    """FAULTS 2 and 32."""
    page = bench(study.campaign(entities=12))
    page.context.set_offline(True)
    names = set()
    for _ in range(3):
        names.add(page.inner_text("#name"))
        press(page, "n")
    assert len(names) == 3
    expect(page.locator("#offline")).to_contain_text("waiting in this browser: 3")
    page.context.set_offline(False)
    assert {answer.item.entity.name for answer in stored(page, 3)} == names
    page.goto("/p/study/")
    until(page, lambda: not Lease.objects.exists())
    assert Answer.objects.count() == 3


def test_a_lost_reply_doubles_nothing(study, bench):
    """FAULTS 1."""
    page = bench(study.campaign())
    page.route("**/queue/", lambda route: (route.fetch(), route.abort()), times=1)
    press(page, "y")
    assert len(stored(page, 1)) == 1


def test_answers_outlive_an_expired_login(study, bench):
    """FAULTS 2."""
    study.ann.user.set_password("tide pool 47")
    study.ann.user.save()
    study.ann.force_login(study.ann.user)
    page = bench(study.campaign())
    Session.objects.all().delete()
    press(page, "n")
    page.get_by_role("link", name="Log in again").click()
    page.fill("[name=username]", "ann")
    page.fill("[name=password]", "tide pool 47")
    press(page, "Enter")
    assert [answer.label for answer in stored(page, 1)] == ["not_emerging"]


def test_a_second_tabs_answer_is_refused_visibly(study, bench):
    """FAULTS 2."""
    campaign = study.campaign(entities=1)
    first, second = bench(campaign), bench(campaign)
    press(first, "y")
    stored(first, 1)
    press(second, "n")
    expect(second.get_by_role("alert")).to_contain_text("(Not emerging) was not saved")
    assert Answer.objects.get().label == "emerging"


def test_undo_history_skip_note_and_flag_need_no_mouse(study, bench):
    """FAULTS 33."""
    page = bench(study.campaign())
    first = page.inner_text("#name")
    press(page, "2", "3", "Enter", "u")
    expect(page.locator("#name")).to_have_text(first)
    expect(page.locator(".post.marked")).to_have_count(2)
    press(page, "n", "c")
    page.keyboard.type("unsure, yes or no")
    press(page, "Escape", "f", "s", "2")
    stored(page, 4)
    press(page, "h")
    expect(page.locator(".history-row").first).to_be_focused()
    press(page, "j", "Enter")
    expect(page.locator("#badges")).to_contain_text("You answered: Not emerging")
    press(page, "y")
    answers = stored(page, 5)
    assert [(answer.move, len(answer.marked), answer.revision) for answer in answers] == [
        ("answer", 2, 1),
        ("undo", 0, 2),
        ("answer", 0, 3),
        ("skip", 0, 1),
        ("answer", 1, 4),
    ]
    assert (answers[3].skip_reason, answers[3].note, answers[3].flag) == ("language", "unsure, yes or no", True)
    press(page, "?")
    expect(page.locator("#help")).to_contain_text("Flag for the adjudicator")


def test_typing_japanese_fires_no_shortcut(study, bench):
    """FAULTS 34."""
    page = bench(study.campaign("type"), locale="ja")
    name = page.inner_text("#name")
    page.dispatch_event("#item", "keydown", {"key": "0", "isComposing": True})
    press(page, "/")
    page.context.new_cdp_session(page).send(
        "Input.imeSetComposition", {"text": "映画", "selectionStart": 2, "selectionEnd": 2}
    )
    page.dispatch_event("[role=combobox]", "keydown", {"key": "Enter", "isComposing": True})
    page.keyboard.insert_text("映画")
    assert page.inner_text("#name") == name
    press(page, "Enter")
    until(page, Answer.objects.exists)
    assert Answer.objects.get().label == "Film"


def test_highlights_and_long_ids_are_exact(study, bench):
    """FAULTS 14 and 15."""
    text = "👨‍👩‍👧🇯🇵𠮷\r\nｿﾞﾙﾊﾞｽ発表 <b>ＺＯＲＶＡＴＨ</b>"
    study.load(
        "posts", [post(1, text, id=1478720431326732291), post(2, "Zorvath, its neighbour", id=1478720431326732292)]
    )
    study.load("entities", [{"name": "Zorvath", "aliases": ["ゾルバス"]}])
    page = bench(study.campaign(entities=0))
    assert page.locator(".post").first.locator("mark").all_text_contents() == ["ｿﾞﾙﾊﾞｽ", "ＺＯＲＶＡＴＨ"]
    assert page.locator(".post-text").first.text_content() == text
    press(page, "y")
    assert study.project.posts.get(pk=stored(page, 1)[0].marked[0]).source_id == "1478720431326732291"


def test_a_timeline_over_years_can_be_stepped_searched_zoomed_and_clicked(study, bench):
    rows = [post(n, f"A heron by the river, sighting {n}", day=n * 2) for n in range(1500)]
    study.load("posts", [*rows, post(5000, "Heron is our new notes app", day=1001)])
    study.load("entities", [{"name": "Heron", "homograph": True, "type": "Software"}])
    page = bench(study.campaign("first_day", entities=0))
    bars, heading = page.locator(".timeline .bar"), page.locator("#body h2")
    expect(bars.first).to_be_visible()
    assert bars.count() < 300
    press(page, "ArrowRight")
    expect(page.locator(".post")).to_contain_text("sighting 1")
    page.locator(".timeline svg").click()
    expect(heading).to_contain_text("2029-")
    expect(page.locator(".legend")).to_have_text("3 of 1501 days read")
    press(page, "/")
    page.keyboard.type("notes app")
    press(page, "Enter")
    expect(page.get_by_role("button", name="Open this day")).to_be_focused()
    press(page, "Enter", *"++++++++")
    expect(page.locator(".timeline .bar.read")).to_have_count(1)
    assert bars.count() < 12
    press(page, "Enter")
    (answer,) = stored(page, 1)
    assert (answer.label, len(answer.shown["read"])) == ("2027-11-27", 4)


def test_practice_gives_feedback_and_a_new_guideline_reaches_the_open_page(study, bench):
    study.add_names(3, type="Book")
    for entity in study.project.entities.all():
        store_prediction(entity)
    campaign = study.campaign("type", entities=0, practice=1, audit_share=0)
    page = bench(campaign)
    study.admin.api("PUT", f"campaigns/{campaign.pk}/guideline/", {"text": "Prefer **books**"})
    press(page, "2")
    expect(page.locator("#feedback")).to_contain_text("The answer is: book")
    expect(page.locator("#guideline-text")).to_have_text("Prefer books")
    press(page, "Enter", "3")
    assert [(answer.label, answer.guideline_version) for answer in stored(page, 2)] == [("Film", 1), ("Book", 2)]
