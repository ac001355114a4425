from django.test import Client
from django.utils import timezone

from annotation.projects.invitations import first_admin_link
from annotation.projects.models import ApiToken, Invitation, User

ACCOUNT = {"username": "dana", "password1": "tide pool 47", "password2": "tide pool 47"}


def test_an_invitation_works_once_and_gives_its_role(study):
    link = study.admin.api("POST", "invitations/", {"role": "adjudicator"})["link"]
    assert Client().post(link, ACCOUNT | {"password2": "other"}).status_code == 200
    assert Client().post(link, ACCOUNT).url == "/p/study/"
    assert study.project.members.get(user__username="dana").role == "adjudicator"
    assert Client().post(link, ACCOUNT | {"username": "eve"}).status_code == 404


def test_an_expired_invitation_does_not_work(study):
    link = study.admin.api("POST", "invitations/", {})["link"]
    Invitation.objects.update(expires_at=timezone.now())
    assert Client().post(link, ACCOUNT).status_code == 404


def test_someone_with_an_account_joins_with_it(study, other_study):
    other_study.ann.post(study.admin.api("POST", "invitations/", {})["link"])
    assert other_study.ann.get("/p/study/").status_code == 200


def test_only_the_latest_first_admin_link_works_and_only_until_there_is_an_admin(study):
    old, new = first_admin_link(), first_admin_link()
    assert Client().post(old, ACCOUNT).status_code == 404
    Client().post(new, ACCOUNT)
    assert User.objects.get(username="dana").is_superuser
    assert first_admin_link() is None


def test_deactivating_a_member_keeps_their_answers_and_frees_their_leases(study):
    campaign = study.campaign(entities=2, preset="solo")
    first, _ = study.ann.turn(campaign, count=2)["items"]
    study.ann.answer(campaign, first, "emerging")
    study.admin.post(f"/p/study/team/{study.ann.member.pk}/", {"role": "annotator"})
    assert study.ann.get("/p/study/").status_code == 404
    assert campaign.items.get(pk=first["id"]).verdict == "emerging"
    assert study.bob.next_item(campaign)


def test_the_last_admin_cannot_step_down(study):
    study.admin.api("PATCH", f"members/{study.admin.member.pk}/", {"role": "annotator"}, 409)
    assert study.admin.get("/p/study/team/").status_code == 200


def test_a_token_works_until_it_is_revoked_and_is_not_stored(study):
    secret = study.ann.post("/account/", {"name": "script"}).context["secret"]
    script = Client(headers={"Authorization": f"Bearer {secret}"})
    assert [project["slug"] for project in script.get("/api/v1/projects/").json()["results"]] == ["study"]
    assert secret not in str(list(ApiToken.objects.values()))
    study.ann.post(f"/account/tokens/{ApiToken.objects.get().pk}/revoke/")
    assert script.get("/api/v1/projects/").json()["code"] == "not_authenticated"


def test_admins_create_projects_and_annotators_do_not(study):
    fields = {"name": "Tokyo", "slug": "tokyo", "language": "ja"}
    assert study.ann.post("/projects/new/", fields).status_code == 403
    assert "Four steps" in study.admin.post("/projects/new/", fields, follow=True).text


def test_a_projects_short_name_comes_from_its_name_unless_that_gives_none_or_a_taken_one(study):
    def create(name):
        return study.admin.post("/projects/new/", {"name": name, "slug": "", "language": "ja"})

    assert create("Tech News 2025").url == "/p/tech-news-2025/"
    assert [list(create(name).context["form"].errors) for name in ("新語", "Study")] == [["slug"], ["slug"]]
