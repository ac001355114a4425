"""Taking imported answers out again."""

from collections.abc import Collection

from django.db import transaction

from annotation.intake.answers import follow
from annotation.intake.campaigns import decide
from annotation.labeling.models import Answer, Assignment, Campaign
from annotation.projects.models import Project, User
from modeling.data import Progress


def remove_answers(campaign: Campaign, keys: Collection[int]) -> int:
    """Each person's earlier revision stands again. An item goes too, unless it has other answers or a ruling."""
    campaign.lock_unless_closed()
    going = Answer.objects.filter(pk__in=keys)
    pairs = set(going.values_list("item", "user"))
    items = campaign.items.filter(pk__in={item for item, _user in pairs})
    Assignment.objects.filter(latest__in=going).delete()
    Assignment.objects.filter(independent__in=going).delete()
    removed = going.delete()[1].get(Answer._meta.label, 0)
    lost = pairs - set(Assignment.objects.filter(item__in=items).values_list("item", "user"))
    rebuilt: dict[tuple[int, int], Assignment] = {}
    for answer in Answer.objects.filter(item__in=items).order_by("revision"):
        if (pair := (answer.item_id, answer.user_id)) in lost:
            follow(rebuilt.setdefault(pair, Assignment(campaign=campaign, item_id=pair[0], user_id=pair[1])), answer)
    Assignment.objects.bulk_create(rebuilt.values())
    items.filter(answers=None, rulings=None).delete()
    return removed


def tidy_up(project: Project, campaign_key: int, progress: Progress) -> None:
    """Decide again. A campaign and imported accounts that have nothing left are removed."""
    with transaction.atomic():
        project.campaigns.filter(pk=campaign_key, items=None).delete()
        imported = User.objects.filter(username__endswith=f" ({project.slug})", is_active=False)
        imported.filter(memberships__project=project, answers=None).delete()
    if campaign := project.campaigns.filter(pk=campaign_key).first():
        decide(campaign, progress)
