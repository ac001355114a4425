"""Färber et al. (2016), section 2: sorting the mentions between two snapshots into four challenges."""

from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import date
from typing import Any, NamedTuple

from annotation.corpus.bulk import batches
from annotation.jobs.running import Run
from annotation.knowledge.baseline import score_baseline
from annotation.knowledge.models import Comparison
from annotation.knowledge.ontology import Ontology
from annotation.knowledge.period import Period, distinct_in_order, forms_of, mark_new, period_of, rows_of
from annotation.knowledge.reading import senses_of, titles_named
from modeling.data import Progress
from modeling.knowledge.mentions import FormFinder, Sieve
from modeling.knowledge.senses import Context, Sense, best_sense
from modeling.knowledge.words import is_named_entity, is_ordinary

_EXAMPLES = 8
_BATCH = 5000


class Annotation(NamedTuple):
    form: str
    title: str  # "" if the mention means none of the form's senses


def _title_for(form: str, senses: Sequence[Sense], text: str, day: date, language: str) -> str:
    if len(senses) == 1 and not (senses[0].qualified or senses[0].disambiguation):
        return senses[0].title
    # An ordinary word is often no name at all, so the post's words must speak for a sense: its date is not enough.
    ordinary = is_ordinary(form, language)
    score, best = best_sense(senses, Context(form, [text], None if ordinary else day))
    return best.title if best and (score > 0 or not ordinary) else ""


def _annotations(period: Period, finder: FormFinder, progress: Progress) -> Iterator[Annotation]:
    """Link every mention to the later snapshot, as the paper does."""
    project, total = period.later.project, period.posts.count()
    ontology, senses = Ontology(project), dict[str, list[Sense]]()
    for number, posts in enumerate(batches(rows_of(period.posts, "text", "folded", "created_at"), _BATCH)):
        progress(number * _BATCH / total)
        found = [(form, text, time.date()) for text, folded, time in posts for form in finder.forms_in(text, folded)]
        senses |= senses_of([period.later], {form for form, _, _ in found} - senses.keys(), ontology)
        for form, text, day in found:
            yield Annotation(form, _title_for(form, senses.get(form, ()), text, day, project.language))


def _sift_forms(period: Period, progress: Progress) -> tuple[Counter[bool], dict[str, bool]]:
    """How many forms are new and how many are not, and the same for each form that the posts may hold."""
    sieve = Sieve(folded for (folded,) in rows_of(period.posts, "folded"))
    counts, likely = Counter[bool](), {}
    for forms in batches(mark_new(forms_of(period.earlier), forms_of(period.later)), _BATCH):
        progress(counts.total() / (period.later.title_count + period.later.alias_count))
        counts.update(new for _, new in forms)
        likely.update({form: new for form, new in forms if form in sieve})
    return counts, likely


def _count_titles(period: Period, progress: Progress) -> Counter[str]:
    counts, language = Counter[str](), period.later.project.language
    earlier = distinct_in_order(period.earlier.titles.all(), "title")
    later = distinct_in_order(period.later.titles.filter(disambiguation=False), "title")
    for titles in batches(mark_new(earlier, later), _BATCH):
        progress(counts["all"] / period.later.title_count)
        new = [title for title, is_new in titles if is_new]
        novel = titles_named(period.later, period.novel(new)).values()
        named = sum(is_named_entity(row.title, row.description, language) for row in novel)
        counts.update(all=len(titles), renamed=len(new) - len(novel), novel=len(novel), named=named)
    return counts


def _summary(number: int, mentions: Counter[Annotation]) -> dict[str, Any]:
    commonest = sorted(mentions, key=lambda annotation: (-mentions[annotation], annotation))[:_EXAMPLES]
    return {
        "number": number,
        "mentions": mentions.total(),
        "entities": len({annotation.title for annotation in mentions}),
        "forms": len({annotation.form for annotation in mentions}),
        "examples": [annotation._asdict() | {"mentions": mentions[annotation]} for annotation in commonest],
    }


def _coverage(found: set[str], new: set[str], known_total: int, new_total: int) -> dict[str, dict[str, int]]:
    return {
        "known": {"total": known_total, "in_posts": len(found - new)},
        "new": {"total": new_total, "in_posts": len(found & new)},
    }


def _figures(period: Period, run: Run) -> dict[str, Any]:
    forms, likely = _sift_forms(period, run.stage(0, 0.4))
    mentions = Counter(_annotations(period, FormFinder(likely, run.project.language), run.stage(0.4, 0.8)))
    titles = _count_titles(period, run.stage(0.8, 1))
    linked = {annotation: count for annotation, count in mentions.items() if annotation.title}
    entities, seen_forms = {one.title for one in linked}, {one.form for one in linked}
    novel, new_forms = period.novel(entities), {form for form in seen_forms if likely[form]}
    challenges = {number: Counter[Annotation]() for number in (1, 2, 3, 4)}
    for annotation, count in linked.items():
        challenges[1 + (annotation.form in new_forms) + 2 * (annotation.title in novel)][annotation] = count
    return {
        "posts": period.posts.count(),
        "unlinked": mentions.total() - sum(linked.values()),
        "challenges": [_summary(number, members) for number, members in challenges.items()],
        "entities": _coverage(entities, novel, titles["all"] - titles["novel"], titles["novel"]),
        "forms": _coverage(seen_forms, new_forms, forms[False], forms[True]),
        "named": titles["named"],
        "renamed": titles["renamed"],
    }


def compare_snapshots(run: Run) -> dict[str, Any]:
    """With `labels`, the job scores the paper's detector instead."""
    if "labels" in run.params:
        return score_baseline(run)
    period = period_of(run.project, run.params.get("earlier"), run.params.get("later"))
    figures = _figures(period, run)
    stored = {"earlier": period.earlier, "later": period.later, "figures": figures}
    Comparison.objects.update_or_create(project=run.project, defaults=stored)
    return {"earlier": period.earlier.as_of.isoformat(), "later": period.later.as_of.isoformat(), **figures}
