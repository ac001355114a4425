"""Creating a project, and changing its settings and members."""

from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils.translation import gettext as _

from annotation.errors import ConflictError, RefusalError
from annotation.projects.models import Action, Language, Member, Project, Role, User, record


@transaction.atomic
def create_project(user: User | None, **fields: Any) -> Project:
    project = Project(**fields)
    try:
        project.full_clean()
    except ValidationError as error:
        raise RefusalError(" ".join(error.messages)) from None
    project.save()
    if user:
        Member.objects.create(project=project, user=user, role=Role.ADMIN)
    record(project, user, Action.PROJECT_CREATED, project.name)
    return project


def project_named(slug: str) -> Project:
    """For commands, whose user may see every project."""
    project = Project.objects.filter(slug=slug).first()
    if project is None:
        known = ", ".join(Project.objects.order_by("slug").values_list("slug", flat=True))
        advice = f"The projects are: {known}." if known else "`firstday import_posts` creates one."
        raise RefusalError(f"There is no project {slug!r}. {advice}")
    return project


def project_for_import(slug: str, language: str | None) -> Project:
    project = Project.objects.filter(slug=slug).first()
    if project is None:
        return create_project(None, slug=slug, name=slug, language=language or Language.ENGLISH)
    if language and language != project.language:
        if project.posts.exists():
            raise RefusalError(f"The language of {slug!r} is {project.language}. A project has one language.")
        project.language = language
        project.save(update_fields=["language"])
    return project


@transaction.atomic
def change_member(admin: Member, member: Member, *, role: str, active: bool) -> Member:
    """Deactivating someone closes the project to them and keeps their answers."""
    admin.project.lock()
    member.role, member.active = role, active
    member.save(update_fields=["role", "active"])
    if not admin.user.is_superuser and not admin.project.members.filter(role=Role.ADMIN, active=True).exists():
        raise ConflictError(_("A project needs at least one active admin."), "last_admin")
    if not active:
        member.user.leases.filter(item__campaign__project=admin.project).delete()
    record(admin.project, admin.user, Action.MEMBER_CHANGED, member.user.username, role=role, active=active)
    return member
