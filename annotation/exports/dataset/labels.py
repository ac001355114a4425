"""The entities that belong in the dataset, each with what people said of it. No prediction is read here."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from operator import attrgetter

from annotation.corpus.models import Entity
from annotation.corpus.tree import Tree, tree_of
from annotation.exports.scope import Row, Scope, in_batches
from annotation.labeling.labels import cutoff_of, items_about, known_labels, settled_first_day
from annotation.labeling.models import KindName, Outcome

LABELS = (KindName.EMERGING, KindName.TYPE, KindName.FIRST_DAY, KindName.NOTABILITY)
_BATCH = 500


@dataclass(frozen=True)
class Labelled:
    entity: Entity
    day: date  # the last day of its emerging posts, which decides its split
    labels: Row


def _describe(entity: Entity, items: list[Row], tree: Tree) -> Labelled | None:
    """`items` are all those about the entity, in the order in which they were settled."""
    settled = [item for item in items if item["outcome"] == Outcome.SETTLED]
    latest = {item["campaign__kind"]: item for item in settled if item["post"] is None}
    verdicts = {kind: item["verdict"] for kind, item in latest.items()}
    first_day = settled_first_day(entity, verdicts)
    day = first_day if entity.homograph else cutoff_of(entity, verdicts)
    emerging, entity_type = known_labels(entity, verdicts, tree)
    if day is None or not (settled or entity_type or emerging is not None):
        return None
    labels: Row = {}
    for kind, value in zip(LABELS, (emerging, entity_type, first_day, verdicts.get(KindName.NOTABILITY)), strict=True):
        source = latest[kind]["basis"] if kind in latest else "curated"
        labels |= {kind.value: value, f"{kind}_source": None if value is None else source}
    if entity.homograph and entity.emerging is None and KindName.EMERGING not in latest:
        labels["emerging_source"] = "first_day"
    decisive = [*latest.values(), *(item for item in settled if item["post"])]
    known = tree.get(entity_type or "")
    labels |= {
        "coarse_type": known and known.coarse,
        "campaigns": sorted({item["campaign"] for item in decisive if not item["campaign__desk"]}),
        "held_out": any(item["audit"] or item["campaign__held_out"] for item in items),
    }
    return Labelled(entity, day, labels)


def labelled_entities(scope: Scope) -> Iterator[list[Labelled]]:
    project, tree = scope.project, tree_of(scope.project)
    columns = ["subject", "post", "outcome", "verdict", "basis", "audit", "campaign"]
    columns += ["campaign__kind", "campaign__desk", "campaign__held_out"]
    for entities in in_batches(project.entities.current().filter(post_count__gt=0), attrgetter("pk"), _BATCH):
        keys = [entity.pk for entity in entities]
        items: dict[int, list[Row]] = defaultdict(list)
        for item in items_about(project, keys).order_by("settled_at", "pk").values(*columns):
            items[item["subject"]].append(item)
        withheld = set(scope.withheld_items(keys).values_list("subject", flat=True))
        described = (_describe(entity, items[entity.pk], tree) for entity in entities if entity.pk not in withheld)
        yield [labelled for labelled in described if labelled]
