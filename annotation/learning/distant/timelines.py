"""Names to supervise from, their posts over time, and the filters that both data sets share."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import date, datetime, timedelta

from annotation.corpus.models import Stream
from annotation.corpus.scanning import find_names, newest_post
from annotation.corpus.tree import Tree
from annotation.knowledge.models import Snapshot
from annotation.knowledge.ontology import Ontology
from annotation.knowledge.reading import aliases_of, current_snapshots, senses_of, titles_of_period
from annotation.learning.models import Supervision
from annotation.projects.models import Project
from modeling.data import Progress
from modeling.knowledge.titles import surface
from modeling.matching import NameMatcher

YEAR = timedelta(days=365)


@dataclass
class Candidate:
    name: str
    aliases: Sequence[str] = ()
    title: str = ""
    type: str = ""
    ambiguous: bool = False
    newest_sense: bool = True
    daily: Counter[date] = field(default_factory=Counter)

    def posts_between(self, first: date, last: date) -> int:
        return sum(posts for day, posts in self.daily.items() if first <= day <= last)

    def burst(self, threshold: int, start: date) -> date | None:
        return min((day for day, posts in self.daily.items() if posts > threshold and day >= start), default=None)


class Funnel:
    """Filters candidates, and counts what each filter removes."""

    def __init__(self, candidates: list[Candidate], total: int | None = None) -> None:
        self.candidates = candidates
        self.total = len(candidates) if total is None else total
        self.removed = [] if total is None else [("outside_period", total - len(candidates))]

    def drop(self, reason: str, unfit: Callable[[Candidate], object]) -> None:
        kept = [candidate for candidate in self.candidates if not unfit(candidate)]
        self.removed.append((reason, len(self.candidates) - len(kept)))
        self.candidates = kept

    def drop_established(self, start: date, max_before: int) -> None:
        before = (start - YEAR, start - timedelta(days=1))
        self.drop("seen_before", lambda candidate: candidate.posts_between(*before) >= max_before)

    def drop_rare(self, start: date, end: date, min_posts: int) -> None:
        self.drop("too_rare", lambda candidate: candidate.posts_between(start, end) <= min_posts)

    def counts(self) -> dict[str, object]:
        return {"total": self.total, "removed": self.removed, "kept": len(self.candidates)}


def latest_snapshot(project: Project) -> Snapshot | None:
    return next((snapshot for snapshot in current_snapshots(project) if snapshot.title_count), None)


def titles_created(snapshot: Snapshot, tree: Tree, start: date, end: date) -> Funnel:
    """Look-ups add to the snapshot, so that a bare list of titles gets its creation dates."""
    snapshots = [snapshot, *snapshot.project.snapshots.filter(looked_up=True).exclude(pk=snapshot.pk)]
    ontology, rows = Ontology(snapshot.project), titles_of_period(snapshots, start, end)
    senses = senses_of(snapshots, (row.key for row in rows), ontology)
    aliases = aliases_of(snapshots, (row.title for row in rows))
    candidates = []
    for row in rows:
        others = [sense for sense in senses.get(row.key, ()) if sense.title != row.title]
        newer = (sense.dated and (sense.known_by, sense.title) > (row.created, row.title) for sense in others)
        candidates.append(
            Candidate(
                row.name,
                [name for name in dict.fromkeys(map(surface, aliases[row.title])) if name != row.name],
                row.title,
                ontology.nearest(row.type, tree),
                # A qualifier, as in "Lantern (film)", shows that the name has other senses, listed or not.
                ambiguous=bool(others) or (row.title.endswith(")") and not row.name.endswith(")")),
                newest_sense=not any(newer),
            )
        )
    return Funnel(candidates, sum(one.title_count for one in snapshots))


def mentions_of(
    project: Project, candidates: Sequence[Candidate], progress: Progress
) -> Iterator[tuple[int, datetime, int]]:
    """One pass over the stream, yielding (index in `candidates`, time, post key)."""
    if not candidates:
        return
    names = ((name, index) for index, one in enumerate(candidates) for name in (one.name, *one.aliases))
    for _, found in find_names(project, NameMatcher(names), 0, newest_post(project), progress):
        yield from ((index, time, post) for post, time, indexes in found for index in indexes)


def count_posts(project: Project, candidates: Sequence[Candidate], last_day: date, progress: Progress) -> None:
    for index, time, _ in mentions_of(project, candidates, progress):
        if time.date() <= last_day:
            candidates[index].daily[time.date()] += 1


def usable_period(project: Project) -> tuple[date, date]:
    """The days that training may use."""
    stream = Stream.of(project)
    last = stream.last_day or date.max - YEAR
    return stream.first_day or last, min(last, project.training_end or last)


def prevalent_gap(settings: Supervision) -> timedelta:
    first, last = usable_period(settings.project)
    return timedelta(days=max(1, min(settings.gap_days, (last - first).days // 5)))
