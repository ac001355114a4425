from django.contrib import messages
from django.forms import model_to_dict
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from annotation.forms import bind, refusals_shown_on
from annotation.paging import page_of
from annotation.projects.access import project_page
from annotation.projects.models import Member, Role
from annotation.webhooks import editing
from annotation.webhooks.forms import NewWebhookForm, WebhookForm


@never_cache
@project_page(Role.ADMIN)
def home(request: HttpRequest, member: Member) -> HttpResponse:
    form, secret = bind(request, NewWebhookForm), None
    if form.is_valid():
        with refusals_shown_on(form):
            form, secret = NewWebhookForm(), editing.add_webhook(member, **form.cleaned_data).secret
    context = {"form": form, "secret": secret, "webhooks": member.project.webhooks.order_by("pk")}
    return render(request, "webhooks/home.html", context)


@project_page(Role.ADMIN)
def detail(request: HttpRequest, member: Member, webhook: int) -> HttpResponse:
    stored = get_object_or_404(member.project.webhooks, pk=webhook)
    form = bind(request, WebhookForm, initial=model_to_dict(stored))
    if form.is_valid():
        with refusals_shown_on(form):
            editing.change_webhook(member, stored, **form.cleaned_data)
            messages.success(request, _("Saved."))
            return redirect("webhooks:webhook", member.project.slug, webhook)
    page = page_of(request, stored.deliveries.order_by("-pk"), 25)
    return render(request, "webhooks/webhook.html", {"form": form, "webhook": stored, "page": page})


@require_POST
@project_page(Role.ADMIN)
def send_test(request: HttpRequest, member: Member, webhook: int) -> HttpResponse:
    editing.send_test(get_object_or_404(member.project.webhooks, pk=webhook))
    return redirect("webhooks:webhook", member.project.slug, webhook)


@require_POST
@project_page(Role.ADMIN)
def send_again(request: HttpRequest, member: Member, webhook: int, delivery: int) -> HttpResponse:
    log = get_object_or_404(member.project.webhooks, pk=webhook).deliveries
    editing.send_again(get_object_or_404(log, pk=delivery))
    return redirect("webhooks:webhook", member.project.slug, webhook)


@require_POST
@project_page(Role.ADMIN)
def remove(request: HttpRequest, member: Member, webhook: int) -> HttpResponse:
    editing.remove_webhook(member, get_object_or_404(member.project.webhooks, pk=webhook))
    return redirect("webhooks:home", member.project.slug)
