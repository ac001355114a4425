"""Linking entities to titles by surface form. It reads predictions, and no prediction reads it."""

import hashlib
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

from django.db import transaction

from annotation.corpus.bulk import batches
from annotation.corpus.models import Entity
from annotation.corpus.reading import bag_keys, posts_in_order
from annotation.knowledge.models import Link, LinkStatus, Snapshot
from annotation.knowledge.ontology import Ontology
from annotation.knowledge.reading import current_snapshots, senses_of
from annotation.labeling.labels import cutoff_of, prediction_of, verdicts_on
from annotation.projects.models import Project
from modeling.data import Progress, no_progress
from modeling.knowledge.senses import Context, Sense, best_sense

_BATCH = 500


def _own_senses(entity: Entity, senses: Mapping[str, Sequence[Sense]]) -> list[Sense]:
    """A part of the name, such as a surname, leads to others' pages, so those must prove themselves in context."""
    found: dict[str, Sense] = {}
    for key in entity.search.split("\n"):
        partial = key != entity.key and key in entity.key
        for sense in senses.get(key, ()):
            if not (partial and sense.disambiguation):
                found.setdefault(sense.title, replace(sense, qualified=True) if partial else sense)
    return list(found.values())


class _Linker:
    def __init__(self, project: Project, snapshots: Sequence[Snapshot]) -> None:
        self.snapshots, self.ontology, self.verdicts = snapshots, Ontology(project), verdicts_on(project)

    def types(self, entity: Entity) -> dict[str, float]:
        prediction = prediction_of(entity)
        predicted = [(row["type"], row["p"]) for row in prediction.types] if prediction else []
        types: dict[str, float] = defaultdict(float)
        for name, probability in [(entity.type, 1)] if entity.type else predicted:
            types[self.ontology.builtin(name)] += probability
        # A type of the project's own could be anything in the knowledge base, and so speaks against nothing.
        return {} if types.pop("", 0) > 0.2 else dict(types)

    def link(self, entity: Entity, senses: Sequence[Sense]) -> Link | None:
        """The entity's link, unless the stored one still holds."""
        old = getattr(entity, "link", None)
        if not senses:
            return None if old and old.status == LinkStatus.MISSING else Link(entity=entity, status=LinkStatus.MISSING)
        cutoff, prediction = cutoff_of(entity, self.verdicts.get(entity.pk, {})), prediction_of(entity)
        context = Context(entity.name, [entity.description], cutoff, self.types(entity), entity.homograph)
        # A prediction's fingerprint changes with the posts up to the cut-off, and not with later ones.
        inputs = (senses, context, prediction.fingerprint if prediction else entity.post_count)
        fingerprint = hashlib.sha256(repr(inputs).encode()).hexdigest()
        if old and old.fingerprint == fingerprint:
            return None
        texts = [post.text for post in posts_in_order(bag_keys(entity, cutoff))]
        # Repeated so that the description weighs as much as a word in every post.
        texts += [entity.description] * (1 + len(texts) // 9)
        score, best = best_sense(senses, replace(context, texts=texts))
        status, title = (LinkStatus.KNOWN, best.title) if best and score > 0 else (LinkStatus.NAMESAKE, "")
        return Link(entity=entity, status=status, title=title, fingerprint=fingerprint)

    def update(self, entities: Sequence[Entity]) -> None:
        keys = (key for entity in entities for key in entity.search.split("\n"))
        senses = senses_of(self.snapshots, keys, self.ontology)
        links = [link for entity in entities if (link := self.link(entity, _own_senses(entity, senses)))]
        if not links:
            return
        with transaction.atomic():
            # An entity may have been deleted while its posts were read.
            alive = Entity.objects.select_for_update().filter(pk__in=[link.pk for link in links]).order_by("pk")
            standing = set(alive.values_list("pk", flat=True))
            Link.objects.bulk_create(
                [link for link in links if link.pk in standing],
                update_conflicts=True,
                unique_fields=["entity"],
                update_fields=["status", "title", "fingerprint"],
            )


def link_entities(project: Project, progress: Progress = no_progress, only: Collection[str] | None = None) -> None:
    """Update all links, or `only` those of some folded names. Posts are read only where an input has changed."""
    snapshots = current_snapshots(project)
    if not snapshots:
        return
    linker = _Linker(project, snapshots)
    entities = project.entities.current().order_by("pk")
    if all(snapshot.looked_up for snapshot in snapshots):
        # Nothing is known yet of a name that has not been asked for.
        entities = entities.filter(key__in=project.asked_names.values("key"))
    keys = list((entities if only is None else entities.filter(key__in=only)).values_list("pk", flat=True))
    detailed = entities.select_related("prediction", "link").defer("prediction__post_scores", "prediction__support")
    for number, some in enumerate(batches(keys, _BATCH)):
        progress(number * _BATCH / len(keys))
        linker.update(list(detailed.filter(pk__in=some)))
