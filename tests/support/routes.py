"""Every route, so that a new one is tested for access without anyone remembering to."""

import re

from django.apps import apps
from django.urls import get_resolver

METHODS = ("GET", "POST", "PUT", "PATCH", "DELETE")


def _walk(patterns, prefix=""):
    for entry in patterns:
        if hasattr(entry, "url_patterns"):
            yield from _walk(entry.url_patterns, prefix + str(entry.pattern))
        else:
            yield prefix + str(entry.pattern)


def all_routes():
    return ["/" + route for route in _walk(get_resolver().url_patterns)]


def project_routes():
    return [route for route in all_routes() if "<slug:project>" in route]


def ids_of(study):
    """Something real for each of the commonest route parameters."""
    campaign = study.campaign(entities=1)
    (item,) = study.ann.answer_all(campaign, "emerging")
    study.admin.api("POST", "invitations/", {})
    return {
        "campaign": campaign.pk,
        "item": item["id"],
        "entity": study.project.entities.get().pk,
        "teammate": study.ann.member.pk,
        "invitation": study.project.invitations.get().pk,
        "job": study.project.jobs.first().pk,
        "saved": study.admin.api("POST", "radar/filters/", {"name": "Mine", "query": ""})["id"],
    }


def everything():
    models = [model for model in apps.get_models() if model.__module__.startswith("annotation.")]
    return {model.__name__: sorted(map(str, model.objects.values_list())) for model in models}


def parameters(route):
    return re.findall(r"<(?:\w+:)?(\w+)>", route)


def fill(route, **values):
    """A parameter without a value gets one that names nothing."""
    return re.sub(r"<(?:\w+:)?(\w+)>", lambda match: str(values.get(match[1], 987654)), route)


def body_of(response):
    return (b"".join(response.streaming_content) if response.streaming else response.content).decode(errors="replace")
