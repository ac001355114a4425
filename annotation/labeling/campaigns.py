"""A campaign's life: creating, extending, pausing and closing it."""

import random
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from django.db import transaction
from django.db.models import Max, OuterRef, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from annotation.corpus.bulk import batches, insert_records
from annotation.corpus.models import Entity
from annotation.errors import RefusalError
from annotation.jobs.models import JobKind
from annotation.jobs.queueing import add_job
from annotation.labeling import guidelines
from annotation.labeling.consensus import apply_consensus
from annotation.labeling.kinds import KINDS
from annotation.labeling.kinds.first_day import NEVER
from annotation.labeling.labels import cutoff_of, verdicts_on
from annotation.labeling.models import (
    Aggregation,
    Basis,
    Campaign,
    CampaignState,
    Item,
    KindName,
    Lease,
    Outcome,
    Preset,
    Purpose,
    Strategy,
)
from annotation.labeling.verdicts import settle, without_verdict
from annotation.planning import Probe, make_known
from annotation.projects.models import Action, Project, User, record

PRESETS: dict[str, dict[str, Any]] = {
    Preset.ASSISTED: {"overlap": 3, "audit_share": 0.2, "strategy": Strategy.MIXED},
    Preset.AKASAKI: {"overlap": 3, "audit_share": 1.0, "drop_disputed": True, "held_out": True},
    Preset.SOLO: {"overlap": 1, "audit_share": 0.05, "strategy": Strategy.MIXED},
}
_PLACED = ("campaign_id", "entity_id", "post_id", "position", "audit", "picked", "purpose", "gold", "wanted")

Judged = tuple[Entity, Mapping[str, str]]


@transaction.atomic
def create_campaign(
    project: Project,
    user: User | None,
    entities: QuerySet[Entity],
    *,
    preset: str = Preset.ASSISTED,
    sample: int | None = None,
    practice: int | None = None,
    checks: int | None = None,
    guideline: str = "",
    **settings: Any,
) -> Campaign:
    """`settings` are the campaign's own fields. Those that are missing or empty come from the preset."""
    given = {field: value for field, value in settings.items() if value not in (None, "")}
    campaign = Campaign(project=project, preset=preset, **PRESETS[preset] | given)
    if KINDS[campaign.kind].has_second_round and "overlap" not in given:
        campaign.overlap = min(2, campaign.overlap)
    if campaign.adaptive and campaign.overlap < 3:
        raise RefusalError(_("Adaptive overlap needs three or more answers per item."))
    campaign.name = campaign.name or campaign.get_kind_display()
    has_classes = campaign.kind not in (KindName.FIRST_DAY, KindName.NOTABILITY)
    if campaign.aggregation == Aggregation.DAWID_SKENE and not (has_classes and campaign.overlap > 1):
        raise RefusalError(
            _("Dawid-Skene needs two or more answers per item, and suits neither first days nor notability.")
        )
    campaign.save()
    text = guideline or guidelines.default_text(campaign.kind, project.language)
    campaign.guidelines.create(version=1, text=text, user=user)
    added = _add_items(campaign, entities, sample, {Purpose.PRACTICE: practice or 0, Purpose.CHECK: checks or 0})
    if not added:
        raise RefusalError(_("No entity fits. An item needs posts, and a first-day item needs a homograph."), "empty")
    record(project, user, Action.CAMPAIGN_CREATED, campaign, items=added, seed=campaign.seed)
    return campaign


def _add_items(campaign: Campaign, entities: QuerySet[Entity], sample: int | None, gold: Mapping[Purpose, int]) -> int:
    kind = KINDS[campaign.kind]
    asked = Item.objects.filter(entity=OuterRef("pk"), campaign=campaign)
    eligible = kind.eligible(entities).filter(~Probe(asked), project=campaign.project, merged_into=None)
    # Sorted by content, so that a seed gives the same sample on any database.
    pool = [row[-1] for row in sorted(eligible.values_list("key", "homograph", "type", "description", "pk"))]
    chance = random.Random(campaign.seed)
    chance.shuffle(pool)
    gold_items = _gold_items(campaign, _with_verdicts(campaign.project, pool), gold)
    used = {item.entity_id for item in gold_items}
    items = [
        Item(entity=entity, post_id=post)
        for entity, verdicts in _with_verdicts(campaign.project, [key for key in pool if key not in used][:sample])
        for post in kind.subjects(campaign, entity, cutoff_of(entity, verdicts))
    ]
    regular = len(items)
    # Gold is shuffled in too, or its ids would give it away.
    items += gold_items
    chance.shuffle(items)
    start = (campaign.items.aggregate(last=Max("position"))["last"] or 0) + 1
    for position, item in enumerate(items, start):
        place(item, campaign, position)
    for some in batches(items, 10_000):
        insert_records(Item, [{column: getattr(item, column) for column in _PLACED} for item in some])
    make_known(campaign.items.all())
    if regular and campaign.strategy != Strategy.RANDOM:
        add_job(campaign.project, JobKind.REORDER)
    return regular


def _with_verdicts(project: Project, keys: list[int]) -> Iterator[Judged]:
    """Verdicts give gold its answers and a homograph its cut-off. Only as many entities are read as are taken."""
    for some in batches(keys, 900):
        entities, verdicts = Entity.objects.in_bulk(some), verdicts_on(project, some)
        yield from ((entities[key], verdicts.get(key, {})) for key in some if key in entities)


def place(item: Item, campaign: Campaign, position: int) -> None:
    """The lowest draws are audited. The next, half as many, stay where chance put them, for comparison with those."""
    item.campaign, item.position, item.audit = campaign, position, item.entity.draw < campaign.audit_share
    strategic = campaign.strategy != Strategy.RANDOM and item.purpose == Purpose.REGULAR
    item.picked = strategic and item.entity.draw >= 1.5 * campaign.audit_share
    item.wanted = campaign.first_wanted(item.audit)


def _gold_items(campaign: Campaign, pool: Iterable[Judged], wanted: Mapping[Purpose, int]) -> list[Item]:
    """Gold answers come from earlier verdicts, else from curated labels."""
    purposes = [purpose for purpose, count in wanted.items() for _number in range(count)]
    if not purposes:
        return []
    kind = KINDS[campaign.kind]
    items: list[Item] = []
    for entity, verdicts in pool:
        if len(items) == len(purposes):
            break
        label = verdicts.get(kind.name) or kind.known_label(entity)
        if label and (kind.name != KindName.FIRST_DAY or label == NEVER or entity.days.filter(day=label).exists()):
            items.append(Item(entity=entity, purpose=purposes[len(items)], gold=label))
    if len(items) < len(purposes):
        message = _(
            "Gold items need a verdict or a curated label, and only %d of these entities have one. "
            "You can also make any unanswered item gold on its own page."
        )
        raise RefusalError(message % len(items))
    return items


@transaction.atomic
def extend(
    user: User | None,
    campaign: Campaign,
    entities: QuerySet[Entity],
    sample: int | None = None,
    overlap: int | None = None,
) -> int:
    """Add entities, ask more people about each item, or both. Return the number of new items."""
    campaign.lock_unless_closed()
    if overlap and overlap < campaign.overlap:
        raise RefusalError(_("The number of answers per item can only be raised."))
    if overlap and overlap > campaign.overlap:
        campaign.overlap = overlap
        campaign.save(update_fields=["overlap"])
        for audit in (True, False):
            campaign.items.filter(audit=audit, answer_count=0).update(wanted=campaign.first_wanted(audit))
        for item in campaign.items.filter(answer_count__gt=0).exclude(basis=Basis.RULING).defer("shown"):
            settle(item)
    added = _add_items(campaign, entities, sample, {})
    record(campaign.project, user, Action.CAMPAIGN_EXTENDED, campaign, items=added, overlap=campaign.overlap)
    return added


@transaction.atomic
def change_state(user: User, campaign: Campaign, state: str) -> None:
    campaign.lock_unless_closed()
    if state == campaign.state:
        return
    if state == CampaignState.CLOSED:
        _freeze(campaign)
    campaign.state = state
    campaign.save()
    action = {
        CampaignState.OPEN: Action.CAMPAIGN_RESUMED,
        CampaignState.PAUSED: Action.CAMPAIGN_PAUSED,
        CampaignState.CLOSED: Action.CAMPAIGN_CLOSED,
    }[CampaignState(state)]
    record(campaign.project, user, action, campaign)


def _freeze(campaign: Campaign) -> None:
    from annotation.reports.build import answers_hash, build_report  # Reports are built on this app.

    if campaign.aggregation == Aggregation.DAWID_SKENE:
        apply_consensus(campaign)
    unsettled = campaign.items.filter(purpose=Purpose.REGULAR, outcome=Outcome.PENDING, answer_count__gt=0)
    unsettled.update(outcome=without_verdict(campaign))
    campaign.items.filter(open=True).update(open=False)
    campaign.items.filter(second_round=True).update(second_round=False)
    Lease.objects.filter(item__campaign=campaign).delete()
    campaign.state, campaign.closed_at = CampaignState.CLOSED, timezone.now()
    campaign.answers_hash = answers_hash(campaign)
    campaign.frozen_report = build_report(campaign)
