import re

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.urls import reverse
from django.utils.feedgenerator import Atom1Feed
from django.utils.html import escape

from annotation.corpus.tree import tree_of
from annotation.projects.access import member_or_404
from annotation.projects.invitations import absolute
from annotation.projects.models import Role
from annotation.projects.tokens import digest_of
from annotation.radar.entries import entries
from annotation.radar.filters import RadarFilter
from annotation.radar.models import Watcher

_ENTRIES = 100
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def _xml_text(text: str) -> str:
    return _NOT_XML.sub("", text)


def feed(request: HttpRequest, secret: str) -> HttpResponse:
    """The newest finds, as the feed's owner may see them. The radar's filters apply."""
    watcher = get_object_or_404(Watcher, feed_digest=digest_of(secret))
    if not watcher.user.is_active:
        raise Http404
    member = member_or_404(watcher.user, watcher.project.slug, Role.ANNOTATOR)
    found = RadarFilter(member, {"period": "all", **request.GET.dict()}).entities().filter(discovery__rising=False)
    page, tree = absolute(request, reverse("radar:radar", args=[member.project.slug])), tree_of(member.project)
    atom = Atom1Feed(
        title=_xml_text(f"Firstday: {member.project.name}"), link=page, description="", author_name="Firstday"
    )
    for entry in entries(member, list(found.order_by("-discovery__day", "-pk")[:_ENTRIES])):
        link = absolute(request, entry.entity.get_absolute_url())
        # Readers take a summary for HTML.
        text = escape(f"{entry.summary(tree)}. {entry.best_post.text if entry.best_post else ''}")
        found_at = entry.entity.discovery.found_at
        atom.add_item(_xml_text(entry.entity.name), link, _xml_text(text), unique_id=link, updateddate=found_at)
    return HttpResponse(atom.writeString("utf-8"), content_type=atom.content_type)
