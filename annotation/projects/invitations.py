import secrets
from datetime import timedelta

from django.conf import settings
from django.db import transaction
from django.http import HttpRequest
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _
from rest_framework.request import Request

from annotation.errors import ConflictError
from annotation.projects.models import Action, Invitation, Member, Project, Role, User, record
from annotation.projects.tokens import digest_of

VALID_DAYS = 7


def _create_link(project: Project | None, role: str, note: str = "") -> str:
    secret = secrets.token_urlsafe(24)
    expires_at = timezone.now() + timedelta(days=VALID_DAYS)
    Invitation.objects.create(project=project, role=role, note=note, digest=digest_of(secret), expires_at=expires_at)
    return reverse("join", args=[secret])


def absolute(request: HttpRequest | Request, path: str) -> str:
    return settings.PUBLIC_URL + path if settings.PUBLIC_URL else request.build_absolute_uri(path)


@transaction.atomic
def invite(admin: Member, role: str, note: str = "") -> str:
    """Return the link's path. It cannot be shown again."""
    record(admin.project, admin.user, Action.INVITED, note, role=role)
    return _create_link(admin.project, role, note)


@transaction.atomic
def revoke(admin: Member, invitation: Invitation) -> None:
    record(admin.project, admin.user, Action.INVITATION_REVOKED, invitation.note, role=invitation.role)
    invitation.delete()


@transaction.atomic
def first_admin_link() -> str | None:
    """A fresh link while the instance has no admin. Links printed earlier stop working."""
    Invitation.objects.filter(project=None).delete()
    return None if User.objects.filter(is_superuser=True, is_active=True).exists() else _create_link(None, Role.ADMIN)


def find(secret: str) -> Invitation | None:
    return Invitation.objects.filter(digest=digest_of(secret), expires_at__gt=timezone.now()).first()


@transaction.atomic
def accept(invitation: Invitation, user: User) -> None:
    """Use up the invitation for `user`, who is saved here if new."""
    used, _rows = Invitation.objects.filter(pk=invitation.pk).delete()
    if not used:
        raise ConflictError(_("This link has already been used."), "invitation_used")
    if invitation.project is None:
        user.is_superuser = user.is_staff = True
    user.save()
    if invitation.project is None:
        return
    member, created = Member.objects.get_or_create(
        project=invitation.project, user=user, defaults={"role": invitation.role}
    )
    # An admin who opens an annotator's link stays an admin.
    if not created and not (member.active and member.has_role(invitation.role)):
        member.role, member.active = invitation.role, True
        member.save()
    record(invitation.project, user, Action.JOINED, user.username, role=member.role)
