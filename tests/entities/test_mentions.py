import random
from collections import Counter
from datetime import date

from annotation.corpus import scanning
from annotation.corpus.entities import add_entity
from annotation.jobs.models import JobKind
from tests.support.study import post, run_jobs


def days_of(entity):
    return dict(entity.days.values_list("day", "posts"))


def test_the_burst_is_the_first_utc_day_with_more_than_n_posts(study):
    rows = [post(n, "Zorvath zorvath", day=0) for n in range(10)] + [post(20 + n, "ZORVATH!", day=2) for n in range(10)]
    # Morning of the 4th in Tokyo is still the 3rd in UTC.
    study.load("posts", [*rows, post(99, "Zorvath", created_at="2025-03-04T08:00:00+09:00"), post(98, "Zorvaths")])
    study.load("entities", [{"name": "Zorvath"}])
    entity = study.entity("Zorvath")
    assert days_of(entity) == {date(2025, 3, 1): 10, date(2025, 3, 3): 11}
    assert (entity.burst_day, entity.post_count) == (date(2025, 3, 3), 21)
    study.admin.api("PATCH", "", {"burst_posts": 9})
    assert study.entity("Zorvath").burst_day == date(2025, 3, 1)


def test_new_posts_update_the_counts_without_a_rescan_of_the_old(study):
    study.load("posts", [post(1, "Zorvath"), post(2, "nothing")])
    study.load("entities", [{"name": "Zorvath"}])
    study.project.posts.filter(source_id="p2").update(folded="zorvath")  # A rescan would now find this one.
    study.load("posts", [post(3, "Zorvath again"), post(4, "Zorvath earlier", day=-1)])
    assert days_of(study.entity("Zorvath")) == {date(2025, 2, 28): 1, date(2025, 3, 1): 2}


def test_any_order_of_imports_gives_the_same_counts(study, monkeypatch):
    monkeypatch.setattr(scanning, "_BATCH", 7)
    chance, names = random.Random(1), [f"Name{n}" for n in range(16)]
    rows = [post(n, " ".join(chance.sample(names, 3)), day=chance.randrange(4)) for n in range(90)]
    steps = [("posts", rows[start::3]) for start in range(3)]
    steps += [("entities", [{"name": name} for name in some]) for some in (names[:2], names[2:15], names[15:])]
    chance.shuffle(steps)
    for step in steps:
        study.load(*step)
    for name in names:
        expected = Counter(date.fromisoformat(row["created_at"][:10]) for row in rows if name in row["text"].split())
        assert days_of(study.entity(name)) == expected


def test_a_name_added_during_a_scan_is_found_in_all_posts(study, monkeypatch):
    monkeypatch.setattr(scanning, "_BATCH", 2)
    study.load("posts", [post(n, "Zorvath meets Quillon") for n in range(7)])
    add_entity(study.admin.member, "Zorvath")
    scanning.scan(
        study.project, lambda share: study.project.entities.count() == 1 and add_entity(study.admin.member, "Quillon")
    )
    assert [study.entity(name).post_count for name in ("Zorvath", "Quillon")] == [7, 7]


def test_a_name_added_in_the_browser_is_searched_by_a_job(study):
    study.load("posts", [post(1, "新作ゾルバスが発表"), post(2, "100% Zorvath"), post(3, "1000 Zorvath")])
    response = study.admin.post("/p/study/entities/new/", {"name": "100% Zorvath", "aliases": "ｿﾞﾙﾊﾞｽ"}, follow=True)
    assert "Searching the posts" in response.text
    run_jobs(JobKind.SCAN)
    assert study.entity("100% Zorvath").post_count == 2
    assert "already has" in study.admin.post("/p/study/entities/new/", {"name": "100% ZORVATH"}).text


def test_editing_aliases_finds_the_posts_again_and_is_recorded(study):
    study.load("posts", [post(1, "Zorvath"), post(2, "ZV is out"), post(3, "Zorvath, or ZV")])
    study.load("entities", [{"name": "Zorvath"}])
    study.admin.api("PATCH", f"entities/{study.entity('Zorvath').pk}/", {"aliases": ["ZV", "zv"]})
    run_jobs(JobKind.SCAN)
    assert (study.entity("Zorvath").aliases, study.entity("Zorvath").post_count) == (["ZV"], 3)
    event = study.admin.api("GET", "events/")["results"][0]
    assert (event["user"], event["action"]) == ("admin", "entity_changed")
