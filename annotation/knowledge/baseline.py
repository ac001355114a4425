"""Scoring the detector of Färber et al. (2016) on a project's posts. No prediction depends on it."""

from collections import Counter, defaultdict
from dataclasses import asdict
from datetime import datetime
from typing import Any

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from annotation.corpus.bulk import batches
from annotation.corpus.reading import day_end
from annotation.corpus.scanning import scan
from annotation.corpus.tree import tree_of
from annotation.errors import RefusalError
from annotation.jobs.running import Run
from annotation.knowledge.models import BaselineTable, LabelSource
from annotation.knowledge.ontology import Ontology
from annotation.knowledge.period import Period, period_of, rows_of
from annotation.knowledge.reading import AT_ONCE, senses_of
from annotation.learning.examples import gather, reserved_names
from annotation.learning.inputs import plain_posts
from annotation.projects.models import Project
from modeling.data import Post, Progress
from modeling.faerber.series import LENGTHS, Series, first_occurrences
from modeling.faerber.table import FEWEST_PER_CLASS, score_lengths
from modeling.knowledge.senses import Context, best_sense


def _until_training_end(rows: QuerySet[Any], project: Project) -> QuerySet[Any]:
    return rows.filter(created_at__lt=day_end(project.training_end)) if project.training_end else rows


def _labelled_by_snapshots(period: Period, progress: Progress) -> dict[str, Series]:
    """Phrases that the earlier snapshot lacks. One is true if it links to a novel entity of the later: challenge 4."""
    project = period.later.project
    posts = _until_training_end(period.posts, project)
    total = posts.count()

    def read(number: int, text: str, time: datetime, author: str, urls: list[str]) -> Post:
        progress(number / total)
        return Post(text, time, author, tuple(urls[:1]))

    rows = rows_of(posts, "text", "created_at", "author", "urls")
    found = first_occurrences((read(number, *row) for number, row in enumerate(rows)), project.language)
    for key in period.known_forms(found) | reserved_names(project):
        found.pop(key, None)
    linked = {}
    for key, senses in senses_of([period.later], found, Ontology(project)).items():
        context = Context(key, [post.text for post in found[key].posts], found[key].posts[0].time.date())
        if best := best_sense(senses, context)[1]:
            linked[key] = best.title
    novel = period.novel(set(linked.values()))
    for key, title in linked.items():
        found[key].emerging = title in novel
    return found


def _labelled_by_people(project: Project) -> dict[str, Series]:
    """The labels that `train` may use. Homographs are left out, as known surface forms are in the paper."""
    scan(project)
    examples = gather(project, tree_of(project)).examples
    labels = {(one.bag.name, one.bag.cutoff): one.emerging for one in examples if not one.distant}
    found = {}
    for entity in project.entities.current().filter(homograph=False):
        if (emerging := labels.get((entity.name, entity.cutoff()))) is not None:
            mentions = _until_training_end(entity.mentions.order_by("created_at", "post_id"), project)
            posts = plain_posts(list(mentions.values_list("post_id", flat=True)[: LENGTHS[-1]]))
            found[entity.key] = Series(entity.name, list(posts), emerging)
    return found


def _add_global_signals(project: Project, found: dict[str, Series]) -> None:
    views: dict[str, Counter[datetime]] = defaultdict(Counter)
    for some in batches(found, AT_ONCE):
        for key, language in project.foreign_titles.filter(key__in=some).values_list("key", "language"):
            found[key].languages |= {language}
        for key, until, count in project.page_views.filter(key__in=some).values_list("key", "until", "views"):
            views[key][until] += count
    for key, counts in views.items():
        found[key].views = counts


def score_baseline(run: Run) -> dict[str, Any]:
    project, labels = run.project, run.params["labels"]
    if labels == LabelSource.SNAPSHOTS:
        period = period_of(project, run.params.get("earlier"), run.params.get("later"))
        found = _labelled_by_snapshots(period, run.stage(0, 0.5))
        days = {"earlier": period.earlier.as_of, "later": period.later.as_of}
    else:
        found, days = _labelled_by_people(project), {}
    _add_global_signals(project, found)
    table = score_lengths(list(found.values()), run.stage(0.5, 1))
    if table[0].f1 is None:
        counts = {"fewest": FEWEST_PER_CLASS, "true": table[0].true, "false": table[0].false}
        message = _(
            "The detector needs %(fewest)d emerging names and %(fewest)d others, each in two posts or more."
            " These labels give %(true)d and %(false)d."
        )
        raise RefusalError(message % counts, "too_few_labels")
    rows = [asdict(scores) for scores in table]
    BaselineTable.objects.update_or_create(project=project, labels=labels, defaults={"rows": rows, **days})
    return {"labels": labels, "rows": rows}
