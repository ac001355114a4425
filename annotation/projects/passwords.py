"""Forgotten passwords. Firstday sends no mail, so an admin or an operator hands over a link."""

from typing import Any

from axes.utils import reset as forget_failed_logins
from django.contrib.auth.tokens import default_token_generator
from django.contrib.auth.views import PasswordResetConfirmView
from django.db import transaction
from django.http import HttpResponse
from django.urls import reverse, reverse_lazy
from django.utils.http import urlsafe_base64_encode
from django.utils.translation import gettext as _

from annotation.errors import ConflictError
from annotation.projects.logins import BACKEND
from annotation.projects.models import Action, Member, Role, User, record


def reset_link(user: User) -> str:
    """The path of a page that sets a new password. It stops working with the person's next login."""
    if not user.is_active:
        raise ConflictError(_("This account cannot log in."), "inactive")
    key = urlsafe_base64_encode(str(user.pk).encode())
    return reverse("reset_password", args=[key, default_token_generator.make_token(user)])


@transaction.atomic
def reset_link_from(admin: Member, teammate: Member) -> str:
    """Whoever holds the link can become that person, so it must open nothing that the admin cannot open anyway."""
    user, administered = teammate.user, admin.user.memberships.filter(role=Role.ADMIN, active=True)
    reaches_further = user.memberships.exclude(project__in=administered.values("project")).exists()
    if not admin.user.is_superuser and (user.is_superuser or user.is_staff or reaches_further):
        raise ConflictError(_("This account has rights beyond your projects. Ask the operator for a link."), "beyond")
    record(admin.project, admin.user, Action.PASSWORD_LINK, user.username)
    return reset_link(user)


class ResetPassword(PasswordResetConfirmView):
    template_name = "projects/reset_password.html"
    success_url = reverse_lazy("start")
    post_reset_login = True
    post_reset_login_backend = BACKEND

    def form_valid(self, form: Any) -> HttpResponse:
        forget_failed_logins(username=form.user.username)
        return super().form_valid(form)
