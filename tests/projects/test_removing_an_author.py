from django.apps import apps

from annotation.jobs.models import JobKind
from tests.support.routes import body_of
from tests.support.study import post, run_jobs

POSTS = [
    post(1, "Zorvath secret one", author="@Mira_Osk", id="at://mira_osk/1", urls=["https://example.com/mira_osk"]),
    post(2, "Quillon secret two", author="mira_osk"),
    post(3, "Quillon secret two", repost_of="p2"),
    post(4, "RT @mira_osk: Quillon secret two"),
    post(5, "Zorvath is out"),
    post(6, "Quillon is out", author="mira_oskar"),
]


def stored():
    rows = (list(model.objects.values_list()) for model in apps.get_models())
    return str(list(rows)).lower().replace("mira_oskar", "")


def test_a_persons_posts_leave_no_trace_the_answers_stay_and_an_import_does_not_bring_them_back(study, other_study):
    study.load("posts", POSTS)
    study.load("entities", [{"name": "Zorvath"}])
    campaign = study.campaign(entities=0, preset="solo")
    (item,) = study.ann.answer_all(campaign, "emerging")
    study.load("entities", [{"name": "Quillon"}])
    assert "secret" in stored()

    job = study.admin.post("/p/study/data/remove/", {"author": "MIRA_OSK", "sure": "on"}).url
    run_jobs(JobKind.REMOVE_AUTHOR)
    assert study.admin.get(job).context["job"].result == {"deleted": 3, "blanked": 1}
    study.load("posts", [*POSTS, post(7, "Another secret", author="mira_osk")])
    assert "secret" not in stored()
    assert "mira_osk" not in stored()
    assert study.entity("Quillon").post_count == 1
    assert campaign.items.get().verdict == "emerging"
    shown = study.ann.api("GET", f"campaigns/{campaign.pk}/items/{item['id']}/")["posts"]
    assert ["".join(one["parts"]) for one in shown] == ["", "Zorvath is out"]
    assert "Zorvath is out" in body_of(study.admin.get("/api/v1/projects/study/exports/posts/"))
    assert other_study.load("posts", POSTS)["added"] == len(POSTS)


def test_a_name_that_is_no_name_is_refused_so_that_anonymous_posts_stay(study):
    study.admin.api("POST", "removals/", {"author": "@"}, 400)
    study.judge.api("POST", "removals/", {"author": "writer1"}, 403)
    assert not study.project.jobs.exists()
