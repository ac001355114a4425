from django.conf import settings
from django.db import transaction
from django.utils.safestring import SafeString, mark_safe
from markdown_it import MarkdownIt

from annotation.labeling.models import Campaign, Guideline
from annotation.projects.models import Action, User, record

# This preset escapes raw HTML and drops script links. Images would call other sites from annotators' browsers.
_MARKDOWN = MarkdownIt("js-default").disable("image")


def render(text: str) -> SafeString:
    return mark_safe(_MARKDOWN.render(text))


def default_text(kind: str, language: str) -> str:
    return (settings.FIXTURES_DIR / "guidelines" / f"{kind}.{language}.md").read_text(encoding="utf-8")


def current(campaign: Campaign) -> Guideline:
    return campaign.guidelines.latest("version")


@transaction.atomic
def revise(user: User, campaign: Campaign, text: str) -> Guideline:
    """Add a version, unless the text is unchanged."""
    campaign.lock_unless_closed()
    latest, text = current(campaign), text.replace("\r\n", "\n")
    if text.strip() == latest.text.strip():
        return latest
    record(campaign.project, user, Action.GUIDELINE_REVISED, campaign, version=latest.version + 1)
    return campaign.guidelines.create(version=latest.version + 1, text=text, user=user)
