from playwright.sync_api import expect

from annotation.labeling.labels import verdicts_on
from tests.support.radar import put_on_radar


def test_a_morning_on_the_radar_takes_one_key_for_each_name(study, visit):
    campaign = study.campaign(entities=1)
    confirmed, dismissed, retyped, sent = put_on_radar(study, 4)
    page = visit(study.admin, "/p/study/radar/")
    expect(page.locator(".find.current")).to_contain_text(confirmed.name)
    for key in "yyunt":
        page.keyboard.press(key)
    page.keyboard.type("film")
    for key in ("Enter", "j", "s"):
        page.keyboard.press(key)
    expect(page.locator(".find").last).to_contain_text("Sent to")
    assert verdicts_on(study.project) == {
        confirmed.pk: {"emerging": "emerging"},
        dismissed.pk: {"emerging": "not_emerging"},
        retyped.pk: {"type": "Film"},
    }
    assert campaign.items.filter(entity=sent).exists()

    page.reload()
    expect(page.locator(".find h3")).to_have_text([confirmed.name, retyped.name, sent.name])
    page.get_by_role("button", name="Digest").click()
    assert f"{retyped.name}: film, score 70%" in page.input_value("#digest textarea")
    page.keyboard.press("Escape")
    page.context.set_offline(True)
    page.keyboard.press("n")
    expect(page.locator(".find").first).to_contain_text("Not saved")
