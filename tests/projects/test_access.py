import pytest
from django.test import Client

from tests.support.routes import METHODS, everything, fill, ids_of, parameters, project_routes

# All that an annotator may reach. Anything else must refuse them.
READABLE = {
    "",
    "types/",
    "campaigns/",
    "campaigns/<int:campaign>/",
    "campaigns/<int:campaign>/guideline/",
    "campaigns/<int:campaign>/label/",
    "campaigns/<int:campaign>/items/<int:item>/",
    "campaigns/<int:campaign>/items/<int:item>/posts/",
    "entities/",
    "entities/<int:entity>/",
    "entities/<int:entity>/days/",
    "entities/<int:entity>/posts/",
    "radar/",
    "radar/digest/",
}
WRITABLE = {
    "campaigns/<int:campaign>/queue/",
    "campaigns/<int:campaign>/answers/",
    "radar/feed/",
    "radar/filters/",
    "radar/filters/<int:saved>/",
    "radar/filters/<int:saved>/delete/",
}


def requests(client, **values):
    for route in project_routes():
        for method in METHODS:
            yield route, method, client.generic(method, fill(route, project="study", **values)).status_code


@pytest.mark.parametrize("who", ["stranger", "outsider", "deactivated"])
def test_nobody_outside_the_project_reaches_any_route(study, other_study, who):
    """FAULTS 9."""
    ids = ids_of(study)
    study.admin.api("PATCH", f"members/{study.judge.member.pk}/", {"active": False})
    client = {"stranger": Client(), "outsider": other_study.admin, "deactivated": study.judge}[who]
    refusals, before = {302, 401, 405} if who == "stranger" else {404, 405}, everything()
    assert not [result for result in requests(client, **ids) if result[2] not in refusals]
    assert everything() == before


def test_another_projects_ids_name_nothing(study, other_study):
    """FAULTS 9."""
    own, foreign = ids_of(study), ids_of(other_study)
    before = everything()
    for route in project_routes():
        for name in set(parameters(route)) & set(foreign):
            for method in METHODS:
                response = study.admin.generic(method, fill(route, project="study", **own | {name: foreign[name]}))
                assert response.status_code in (404, 405), (method, route, name)
    assert everything() == before


def test_an_annotator_reaches_only_the_listed_routes(study):
    for route, method, status in requests(study.ann, **ids_of(study)):
        tail = route.partition("<slug:project>/")[2]
        is_page = route.startswith("/p/")
        if not (tail in WRITABLE or (tail in READABLE and (method == "GET" or is_page))):
            assert status in (403, 405), (method, route)


def test_an_adjudicator_cannot_run_the_project(study):
    ids = ids_of(study)
    campaign = f"campaigns/{ids['campaign']}/"
    for method, path in [
        ("PATCH", ""),
        ("POST", "invitations/"),
        ("PATCH", campaign),
        ("POST", "trainings/"),
        ("GET", "members/"),
    ]:
        study.judge.api(method, path, {}, 403)
    for path in ("data/", "types/", f"{campaign}guideline/", f"{campaign}state/", f"items/{ids['item']}/gold/"):
        assert study.judge.post(f"/p/study/{path}").status_code == 403


def test_every_page_opens_for_an_admin(study):
    assert not [result for result in requests(study.admin, **ids_of(study)) if result[2] >= 500]
