import io

from django.contrib import admin
from django.core.management import call_command
from django.urls import reverse

from annotation.projects.models import Project, User
from tests.support.study import post


def test_the_schema_has_no_warnings_and_its_page_opens(study):
    call_command("spectacular", "--fail-on-warn", "--validate", stdout=io.StringIO())
    assert "/static/drf_spectacular_sidecar/" in study.ann.get("/api/docs/").text


def test_the_migrations_are_complete(db):
    call_command("makemigrations", "--check", "--dry-run", stdout=io.StringIO())


def test_the_admin_site_opens_every_model_and_deletes_a_project(study):
    study.ann.answer_all(study.campaign("first_day", entities=1), "never")
    assert study.admin.get("/admin/").status_code == 302
    User.objects.filter(username="admin").update(is_staff=True, is_superuser=True)
    for model in admin.site._registry:
        name = f"admin:{model._meta.app_label}_{model._meta.model_name}"
        assert study.admin.get(reverse(f"{name}_changelist")).status_code == 200
        if row := model.objects.first():
            assert study.admin.get(reverse(f"{name}_change", args=[row.pk])).status_code == 200
    study.admin.post(reverse("admin:projects_project_delete", args=[study.project.pk]), {"post": "yes"})
    assert not Project.objects.exists()


def test_markup_in_a_name_or_a_post_stays_text(study):
    name = '<img src=x onerror="alert(1)">'
    study.load("posts", [post(1, f"{name} </script><script>alert(2)</script>")])
    study.load("entities", [{"name": name}])
    campaign = study.campaign(entities=0, name=name, preset="solo")
    (item,) = study.ann.answer_all(campaign, "emerging", note=name)
    for path in ("", "entities/", f"entities/{study.entity(name).pk}/", f"items/{item['id']}/", "activity/"):
        response = study.admin.get(f"/p/study/{path}")
        assert "&lt;img" in response.text
        assert "<img src=x" not in response.text
        assert "<script>alert" not in response.text
        assert response["Content-Security-Policy"].startswith("default-src 'self'")
