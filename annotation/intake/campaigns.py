"""The campaign that imported answers go to, its people, and its verdicts."""

from collections import Counter
from collections.abc import Iterable

from django.contrib.auth.hashers import make_password
from django.db import transaction
from django.db.models import Count

from annotation.corpus.bulk import batches
from annotation.errors import ConflictError
from annotation.labeling import guidelines
from annotation.labeling.models import Campaign, CampaignState
from annotation.labeling.verdicts import settle
from annotation.projects.models import Action, Member, Project, Role, User, record
from modeling.data import Progress

ITEMS_AT_ONCE = 100
_LARGEST_OVERLAP = 20


@transaction.atomic
def campaign_for(project: Project, user: User | None, kind: str, name: str | None) -> Campaign:
    """A new one is paused, since its work is done. How its annotators were assisted is unknown, so none is audit."""
    name = name or f"Imported: {kind}"
    campaign = project.campaigns.filter(kind=kind, name=name).order_by("pk").first()
    if campaign is None:
        campaign = project.campaigns.create(kind=kind, name=name, state=CampaignState.PAUSED, overlap=1, audit_share=0)
        campaign.guidelines.create(version=1, text=guidelines.default_text(kind, project.language), user=user)
        record(project, user, Action.CAMPAIGN_CREATED, campaign)
    elif campaign.items.exists() and not campaign.items.filter(imported__isnull=False).exists():
        raise ConflictError(f"The campaign {name!r} was not made by an import. Choose another name (--campaign).")
    return campaign


def accounts_for(project: Project, annotators: Iterable[str]) -> dict[str, int]:
    """Nobody can log in as one of them. Nobody can sign up under such a name either, so none is a real account."""
    accounts = {}
    for annotator in annotators:
        with transaction.atomic():
            defaults = {"is_active": False, "password": make_password(None)}
            user, _created = User.objects.get_or_create(username=f"{annotator} ({project.slug})", defaults=defaults)
            Member.objects.get_or_create(project=project, user=user, defaults={"role": Role.ANNOTATOR, "active": False})
        accounts[annotator] = user.pk
    return accounts


def decide(campaign: Campaign, progress: Progress, least_overlap: int = 1) -> None:
    """Set the overlap to the usual number of answers an item, and settle every item."""
    counted = campaign.assignments.filter(independent__isnull=False).values("item").annotate(answers=Count("pk"))
    answers = dict(counted.values_list("item", "answers"))
    usual = max(Counter(answers.values()).items(), key=lambda pair: pair[::-1], default=(1, 0))[0]
    overlap = max(least_overlap, min(usual, _LARGEST_OVERLAP))
    Campaign.objects.filter(pk=campaign.pk).exclude(state=CampaignState.CLOSED).update(overlap=overlap)
    keys = list(campaign.items.values_list("pk", flat=True))
    for number, some in enumerate(batches(keys, ITEMS_AT_ONCE)):
        progress(number * ITEMS_AT_ONCE / len(keys))
        with transaction.atomic():
            campaign.lock()
            if campaign.state == CampaignState.CLOSED:
                break
            for item in campaign.items.filter(pk__in=some).defer("shown"):
                # An item with more answers than usual needs a majority of them all.
                campaign.overlap = max(overlap, answers.get(item.pk, 0))
                settle(item)
    campaign.overlap = overlap
