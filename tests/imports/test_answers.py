import json

import pytest
from statsmodels.stats.inter_rater import fleiss_kappa

from annotation.labeling.models import Answer, Item
from annotation.projects.models import User
from annotation.reports.current import report_of
from tests.support.study import post

VOTES = {"Zorvath": "yes yes yes", "Quillon": "yes no yes", "007": "no no no", "Brumm": "no no yes"}


def table(votes, people=("ann", "bob", "cho", "dee", "eli")):
    rows = [f"{item},{who},{label}" for item in votes for who, label in zip(people, votes[item].split(), strict=False)]
    return "\n".join(["Item,Annotator,Label", *rows])


def verdicts():
    return {item.entity.name: item.verdict or item.outcome for item in Item.objects.all()}


def test_a_new_project_gets_verdicts_and_kappa_from_a_table(shell):
    assert "12 added" in shell.load("answers", table(VOTES), "--kind=emerging")
    assert verdicts() == {"Zorvath": "emerging", "Quillon": "emerging", "007": "not_emerging", "Brumm": "not_emerging"}
    kappa = report_of(shell.project.campaigns.get())["fleiss_kappa"]["value"]
    assert kappa == pytest.approx(fleiss_kappa([[3, 0], [2, 1], [0, 3], [1, 2]]))


def test_importing_twice_and_exporting_gives_each_answer_once(shell):
    shell.load("answers", table(VOTES), "--kind=emerging")
    assert "0 added, 0 updated, 12 known" in shell.load("answers", table(VOTES), "--kind=emerging")
    shell("export", "answers", "-o", shell.folder / "out")
    rows = [json.loads(line) for line in (shell.folder / "out").read_text().splitlines()]
    assert len(rows) == len({(row["entity"], row["annotator"]) for row in rows}) == 12
    assert "12 added" in shell("import_answers", shell.folder / "out", "--kind=emerging", "--campaign=Copy")
    original, copy = (report_of(campaign)["fleiss_kappa"]["value"] for campaign in shell.project.campaigns.all())
    assert original == pytest.approx(copy)


def test_imported_annotators_cannot_log_in_and_are_never_real_people(shell, study):
    shell.load("answers", table(VOTES), "--kind=emerging")
    assert not study.ann.user.answers.exists()
    people = User.objects.filter(answers__isnull=False).distinct()
    assert [(user.is_active, user.has_usable_password()) for user in people] == [(False, False)] * 3


def test_one_file_for_each_annotator_makes_one_campaign(shell):
    for person, label in (("ann", "Video game"), ("bob", "dbo:Film"), ("cho", "Album")):
        shell.load("answers", table({"Zorvath": "x"}, [person]).replace(",x", f",{label}"), "--kind=type")
    assert (shell.project.campaigns.get().overlap, verdicts()) == (3, {"Zorvath": "disputed"})
    assert set(Answer.objects.values_list("label", flat=True)) == {"VideoGame", "Film", "Album"}


def test_each_item_needs_a_majority_of_its_own_answers(shell):
    shell.load("answers", table(VOTES | {"Tied": "yes yes no no", "Lone": "yes"}), "--kind=emerging")
    assert verdicts().items() >= {"Quillon": "emerging", "Tied": "disputed", "Lone": "pending"}.items()


def test_a_changed_label_is_a_revision_that_can_be_undone(shell):
    shell.load("answers", table(VOTES), "--kind=emerging")
    assert "0 added, 1 updated, 2 known" in shell.load("answers", table({"Quillon": "no no yes"}), "--kind=emerging")
    assert verdicts()["Quillon"] == "not_emerging"
    shell.undo()
    assert verdicts()["Quillon"] == "emerging"
    assert "12 answers removed, 4 entities removed" in shell.undo()
    assert not (shell.project.campaigns.exists() or User.objects.exists())


def test_an_unknown_label_is_a_bad_row_until_it_is_explained(shell):
    content = table({"Zorvath": "fresh yes"})
    assert "line 2: label 'fresh' is unknown" in shell.load("answers", content, "--kind=emerging", fails=True)
    assert "1 added" in shell.load("answers", content, "--kind=emerging", "--label", "Fresh=emerging")


def test_label_studio_tasks_become_items_with_their_times(shell):
    def annotation(person, value, **fields):
        result = [{"from_name": "when", "value": value}]
        return {
            "completed_by": person,
            "result": result,
            "updated_at": "2025-04-01T10:00:00Z",
            "lead_time": 4.5,
        } | fields

    day, never = {"datetime": "2025-03-02"}, {"choices": ["Never"]}
    earlier = annotation(1, never, updated_at="2025-03-30T10:00:00Z")
    answers = [annotation(1, day), earlier, annotation(2, day), annotation(3, never, was_cancelled=True)]
    tasks = [
        {"id": 1, "data": {"entity": "Lantern"}, "annotations": answers},
        {"id": 2, "data": {"entity": "Lantern"}, "annotations": [annotation(1, never), annotation(2, never)]},
        {"id": 3, "data": {"entity": "Unanswered"}, "annotations": []},
    ]
    assert "4 added, 0 updated, 1 known, 1 left out" in shell.load("answers", json.dumps(tasks), "--kind=first_day")
    assert list(Item.objects.order_by("pk").values_list("verdict", flat=True)) == ["2025-03-02", "never"]
    assert {(str(at.date()), seconds) for at, seconds in Answer.objects.values_list("created_at", "seconds")} == {
        ("2025-04-01", 4.5)
    }


@pytest.mark.parametrize(
    ("kind", "labels"),
    [("emerging", "yes no"), ("type", "Film Gizmo"), ("first_day", "2025-03-01 never"), ("notability", "yes known:Z")],
)
def test_the_pages_of_an_imported_campaign_open_without_posts(shell, study, kind, labels):
    shell.load("answers", table({"Zorvath": labels}), f"--kind={kind}")
    item = Item.objects.get()
    campaign = item.campaign.get_absolute_url()
    for address in ("/p/study/", campaign, f"{campaign}report/", f"/p/study/items/{item.pk}/"):
        assert study.admin.get(address).status_code == 200, address


def test_answers_about_single_posts_need_the_post(shell):
    shell.load("posts", [post(1, "Meet Zorvath")])
    content = "entity,post,annotator,label\nZorvath,p1,ann,yes\nZorvath,p2,ann,no\n"
    assert "line 3: the project has no post 'p2'" in shell.load("answers", content, "--kind=post", fails=True)
    assert Item.objects.get().post.source_id == "p1"


def test_a_campaign_made_here_takes_no_imported_answers(shell, study):
    study.campaign(name="Ours")
    assert "not made by an import" in shell.load(
        "answers", table(VOTES), "--kind=emerging", "--campaign=Ours", fails=True
    )
