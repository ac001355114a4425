from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext_lazy as _

from annotation.forms import bind, refusals_shown_on
from annotation.projects.access import project_page
from annotation.projects.models import Member, Role
from annotation.removal.removing import start_removal


class RemovalForm(forms.Form):
    author = forms.CharField(
        label=_("Author"), max_length=2000, help_text=_("As it stands under their posts. Letter case does not matter.")
    )
    sure = forms.BooleanField(label=_("I know that this cannot be undone"))


@project_page(Role.ADMIN)
def remove(request: HttpRequest, member: Member) -> HttpResponse:
    form = bind(request, RemovalForm)
    if form.is_valid():
        with refusals_shown_on(form):
            return redirect(start_removal(member, form.cleaned_data["author"]))
    intro = _(
        "Their posts and the reposts of them are deleted, and later ones are kept out of this project. "
        "A post that an item shows is blanked instead, so that the answers stay."
    )
    context = {"form": form, "title": _("Remove a person's posts"), "intro": intro, "submit": _("Remove the posts")}
    return render(request, "form_page.html", context)
