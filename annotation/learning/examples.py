"""Choosing what a model may learn from."""

import heapq
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import date

from django.db.models import OuterRef, Q

from annotation.corpus.bulk import batches
from annotation.corpus.models import Entity
from annotation.corpus.reading import day_end, day_start
from annotation.corpus.tree import Tree
from annotation.labeling.labels import (
    PostLabels,
    cutoff_of,
    items_about,
    known_labels,
    post_labels,
    settled_first_day,
    verdicts_on,
)
from annotation.labeling.models import Item
from annotation.learning.distant.timelines import prevalent_gap
from annotation.learning.inputs import KeyedBag, bag_of, daily_counts, homograph_of, plain_posts, timeline_keys
from annotation.learning.models import CandidateDraw, Supervision
from annotation.planning import Probe
from annotation.projects.models import Project
from modeling.data import Bag, Example, Homograph
from modeling.text import fold

_RESERVING = Q(audit=True) | Q(campaign__held_out=True)
# Entities without labels teach only the selector, which reads a sample of about this many.
_UNLABELLED_LIMIT = 1500


@dataclass
class TrainingData:
    examples: list[Example] = field(default_factory=list)
    homographs: list[Homograph] = field(default_factory=list)
    held_out: int = 0
    after_end: int = 0

    def summary(self) -> dict[str, int]:
        by_people = [example for example in self.examples if not example.distant]
        return {
            "entities": len(self.examples),
            "typed": sum(example.type is not None for example in by_people),
            "judged": sum(example.emerging is not None for example in by_people),
            "marked_posts": sum(len(example.marks) for example in by_people),
            "first_days": len(self.homographs),
            "distant": len(self.examples) - len(by_people),
            "prevalent_posts": sum(len(example.prevalent) for example in self.examples),
            "held_out": self.held_out,
            "after_end": self.after_end,
        }


@dataclass(frozen=True)
class _Lesson:
    """An entity to learn from, before its posts are read."""

    entity: Entity
    cutoff: date
    lasting: bool  # it is still mentioned long after its cut-off
    emerging: bool | None
    type: str | None
    marks: PostLabels

    @property
    def labelled(self) -> bool:
        return self.emerging is not None or bool(self.type or self.marks)

    def example(self, keyed: KeyedBag, prevalent: list[int]) -> Example:
        by_index = {index: self.marks[key][0] for index, key in enumerate(keyed.keys) if key in self.marks}
        return Example(keyed.bag, plain_posts(prevalent), self.emerging, self.type, by_index, not self.labelled)


def is_reserved() -> Probe:
    """For a query of items: whether the entity is audited or held out, in that campaign or another."""
    return Probe(Item.objects.filter(_RESERVING, entity=OuterRef("entity")))


def reserved_names(project: Project) -> set[str]:
    """The folded names that no model may see: those of audit items, held-out campaigns and their reserves."""
    items = items_about(project).filter(_RESERVING)
    searches = items.values_list("entity__search", "entity__merged_into__search").distinct()
    names = {name for pair in searches for search in pair if search for name in search.split("\n")}
    draws = CandidateDraw.objects.filter(campaign__project=project).values_list("candidates", flat=True)
    return names | {fold(candidate["name"]) for candidates in draws for candidate in candidates}


def prevalent_keys(entity: Entity, start: date, end: date | None, limit: int) -> list[int]:
    mentions = entity.mentions.filter(created_at__gte=day_start(start)).order_by("created_at", "post_id")
    if end:
        mentions = mentions.filter(created_at__lt=day_end(end))
    return list(mentions.values_list("post_id", flat=True)[:limit])


def gather(project: Project, tree: Tree) -> TrainingData:
    data, end = TrainingData(), project.training_end
    reserved, verdicts, marks = reserved_names(project), verdicts_on(project), post_labels(project)
    settings = Supervision.of(project)
    gap = prevalent_gap(settings)
    distant = dict(_distant_examples(project, reserved))
    lessons, unlabelled = [], []
    for entity in project.entities.current().filter(indexed=True).order_by("key", "pk"):
        own = verdicts.get(entity.pk, {})
        cutoff, first_day = cutoff_of(entity, own, []), settled_first_day(entity, own)
        if reserved.intersection(entity.search.split("\n")):
            data.held_out += 1
            continue
        if cutoff is None or (entity.homograph and not first_day):
            continue
        if end and max(cutoff, first_day or cutoff) > end:
            data.after_end += 1
            continue
        if entity.homograph:
            data.homographs.append(homograph_of(entity, timeline_keys(entity, end), tree, first_day))
        # A homograph's later posts mix its senses, so they are no prevalent contexts of the new one.
        lasting = not entity.homograph and (entity.last_seen or cutoff) - cutoff >= gap
        lesson = _Lesson(entity, cutoff, lasting, *known_labels(entity, own, tree), marks.get(entity.pk, {}))
        if lesson.labelled:
            lessons.append(lesson)
        elif lasting and entity.key not in distant:
            unlabelled.append(lesson)
    # The same sample every time, from the draws least likely to be audited later.
    lessons += heapq.nlargest(_UNLABELLED_LIMIT, unlabelled, key=lambda lesson: lesson.entity.draw)
    for some in batches(lessons, 500):
        daily = daily_counts(lesson.entity for lesson in some)
        for lesson in some:
            entity, cutoff = lesson.entity, lesson.cutoff
            prevalent = prevalent_keys(entity, cutoff + gap, end, settings.contexts) if lesson.lasting else []
            if lesson.labelled or prevalent:
                data.examples.append(lesson.example(bag_of(entity, cutoff, daily[entity.pk]), prevalent))
                distant.pop(entity.key, None)
    data.examples += distant.values()
    return data


def _distant_examples(project: Project, reserved: set[str]) -> Iterator[tuple[str, Example]]:
    rows = project.distant_examples.order_by("key")
    for some in batches((row for row in rows if reserved.isdisjoint(map(fold, (row.name, *row.aliases)))), 500):
        keys = list({key for row in some for key in (*row.emerging_posts, *row.prevalent_posts)})
        posts = dict(zip(keys, plain_posts(keys), strict=True))
        for row in some:
            early, late = (tuple(posts[key] for key in part) for part in (row.emerging_posts, row.prevalent_posts))
            daily = {date.fromisoformat(day): count for day, count in row.daily.items()}
            bag = Bag(row.name, early, tuple(row.aliases), row.burst_day, daily)
            yield row.key, Example(bag, late, True if row.from_knowledge_base else None, row.type or None, distant=True)
