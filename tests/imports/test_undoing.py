from annotation.corpus.entities import change_entity
from annotation.corpus.models import DayCount, Entity, Mention, Stream
from annotation.corpus.tree import builtin_tree, tree_of
from annotation.jobs.models import Job, JobKind
from annotation.learning.models import Prediction
from tests.support.study import post

EARLY = [post(number, f"Zorvath is out, says post {number}", day=1) for number in range(3)]
BURST = [post(number, f"Zorvath and Quillon {number}", day=number % 2) for number in range(10, 30)]


def state(project):
    return [
        list(project.posts.order_by("pk").values_list("source_id")),
        list(Mention.objects.order_by("pk").values_list("entity", "post")),
        list(DayCount.objects.order_by("entity", "day").values_list("entity", "day", "posts")),
        list(Entity.objects.order_by("pk").values_list("name", "post_count", "first_seen", "last_seen", "burst_day")),
        list(Stream.objects.values_list("posts", "first_day", "last_day")),
    ]


def test_undoing_posts_leaves_the_project_as_it_was(shell):
    shell.load("entities", [{"name": "Zorvath"}, {"name": "Quillon"}])
    shell.load("posts", EARLY)
    before = state(shell.project)
    shell.load("posts", EARLY + BURST)
    zorvath = Entity.objects.get(name="Zorvath")
    assert zorvath.burst_day
    support = [shell.project.posts.latest("pk").pk]
    Prediction.objects.create(entity=zorvath, emerging_score=1, post_scores={}, types=[], support=support)
    Job.objects.filter(kind=JobKind.ANALYZE).delete()

    assert "20 posts removed" in shell.undo()
    assert state(shell.project) == before
    assert not Prediction.objects.exists()
    assert Job.objects.filter(kind=JobKind.ANALYZE).exists()
    assert "20 added" in shell.load("posts", BURST)
    assert Entity.objects.get(name="Zorvath").burst_day == zorvath.burst_day


def test_undoing_an_earlier_import_spares_later_ones_and_other_projects(shell, study, other_study):
    shell.load("posts", BURST)
    other_study.load("posts", BURST)
    shell.load("posts", EARLY)
    shell.undo(0)
    assert (study.project.posts.count(), other_study.project.posts.count()) == (3, 20)


def test_posts_that_an_item_shows_stay_with_its_answers(shell, study):
    campaign = study.campaign(entities=12)
    item = study.ann.next_item(campaign)
    study.ann.answer(campaign, item, "emerging")
    served = campaign.items.filter(shown__isnull=False).count()
    printed = shell.undo(0)
    assert f"{3 * served} kept" in printed
    assert f"{12 - served} empty items removed" in printed
    assert study.project.posts.count() == Stream.of(study.project).posts == 3 * served
    assert item["posts"] in [again["posts"] for again in study.bob.answer_all(campaign, "emerging")]
    assert campaign.items.get(pk=item["id"]).verdict == "emerging"


def test_a_first_day_item_keeps_its_timeline(shell, study):
    campaign = study.campaign("first_day", entities=1)
    item = study.ann.next_item(campaign)
    assert "3 kept" in shell.undo(0)
    assert study.bob.next_item(campaign)["posts"] == item["posts"]


def test_undoing_entities_puts_back_what_nobody_has_edited_since(shell, study):
    shell.load("posts", [*BURST, post(1, "ZV is short for it")])
    shell.load("entities", [{"name": "Zorvath", "as_of": "2025-03-01"}])
    changes = {"name": "Zorvath", "aliases": ["ZV"], "as_of": "2025-03-02", "description": "A game"}
    shell.load("entities", [changes, {"name": "Quillon"}])
    assert study.entity("Zorvath").post_count == 21
    change_entity(study.admin.member, study.entity("Zorvath"), description="A puzzle")
    assert "1 entities removed, 1 restored" in shell.undo()
    entity = Entity.objects.get()
    assert (entity.aliases, str(entity.as_of), entity.description, entity.post_count) == (
        [],
        "2025-03-01",
        "A puzzle",
        20,
    )


def test_an_entity_that_an_item_asks_about_stays(shell, study):
    study.campaign(entities=2)
    assert "2 kept" in shell.undo()


def test_undoing_types_brings_back_the_tree_before(shell):
    shell.load("types", "type\nGadget\n")
    shell.load("types", "type\nWidget\n")
    shell.undo()
    assert [each.name for each in tree_of(shell.project)] == ["Gadget"]
    shell.undo()
    assert tree_of(shell.project) is builtin_tree()
    assert "nothing to undo" in shell("undo_import", Job.objects.earliest("pk").pk, fails=True)
