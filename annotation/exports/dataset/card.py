"""The dataset card: a README.md whose front matter tells `datasets.load_dataset` the splits and the columns."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from datetime import date
from typing import Any

from django.template.loader import render_to_string
from django.utils import translation

from annotation.exports.dataset.labels import LABELS
from annotation.exports.dataset.layout import HOMOGRAPH_POSTS, columns_of
from annotation.exports.scope import Row, Scope
from annotation.labeling import guidelines
from annotation.labeling.models import Campaign
from annotation.learning.distant.timelines import prevalent_gap
from annotation.learning.models import Supervision
from annotation.reports.current import report_of
from annotation.reports.downloads import GROUP_TITLES
from annotation.reports.figures import Figure, main_figures
from annotation.reports.methods import methods
from annotation.reports.wording import MEASURES, number, unit_of
from modeling.data import BAG_LIMIT

_LISTED_TYPES = 4
_UNTYPED = "No type"


@dataclass
class Tally:
    entities: int = 0
    homographs: int = 0
    not_emerging: int = 0
    emerging_posts: int = 0
    prevalent_posts: int = 0
    first: date = date.max
    last: date = date.min

    def add(self, row: Row) -> None:
        self.entities += 1
        self.homographs += row["homograph"]
        self.not_emerging += row["emerging"] is False
        self.emerging_posts += len(row["emerging_posts"])
        self.prevalent_posts += len(row["prevalent_posts"])
        self.first, self.last = min(self.first, row["cutoff"]), max(self.last, row["cutoff"])


class Statistics:
    def __init__(self) -> None:
        self.splits: dict[str, Tally] = defaultdict(Tally)
        self.types: dict[str, dict[str, Tally]] = defaultdict(lambda: defaultdict(Tally))
        self.sources: Counter[tuple[str, str]] = Counter()
        self.campaigns: set[int] = set()

    def counting(self, rows: Iterable[Row]) -> Iterator[Row]:
        for row in rows:
            self.splits[row["split"]].add(row)
            if row["emerging"] is not False:
                self.types[row["coarse_type"] or _UNTYPED][row["type"] or ""].add(row)
            self.sources.update((kind.value, source) for kind in LABELS if (source := row[f"{kind}_source"]))
            posts = row["emerging_posts"] + row["prevalent_posts"]
            self.sources.update(("post", post["label_source"]) for post in posts if post["label_source"])
            self.campaigns.update(row["campaigns"])
            yield row

    def by_type(self) -> Iterator[tuple[str, str, str]]:
        """The lines of Table 1 in Akasaki et al. (2021): each coarse type, then its commonest fine types."""

        def line(title: str, tallies: Iterable[Tally]) -> tuple[str, str, str]:
            counts = [(tally.entities, tally.emerging_posts) for tally in tallies]
            return title, f"{sum(entities for entities, _ in counts):,}", f"{sum(posts for _, posts in counts):,}"

        sizes = {coarse: sum(tally.entities for tally in fine.values()) for coarse, fine in self.types.items()}
        for coarse in sorted(sizes, key=lambda name: (name == _UNTYPED, -sizes[name], name)):
            fine = self.types[coarse]
            yield line(f"**{_plain(coarse)}**", fine.values())
            ranked = sorted(filter(None, fine), key=lambda name: (-fine[name].entities, name))
            listed = _LISTED_TYPES + (len(ranked) == _LISTED_TYPES + 1)
            yield from (line(f"&emsp;{_plain(name)}", [fine[name]]) for name in ranked[:listed])
            if others := ranked[listed:]:
                yield line(f"&emsp;Others ({len(others)} types)", (fine[name] for name in others))
        yield line("**TOTAL**", (tally for fine in self.types.values() for tally in fine.values()))


def _plain(text: str) -> str:
    """Users' text, as one line that Markdown shows as it is."""
    return re.sub(r"[\\`*_\[\]<>|&#~!$]", r"\\\g<0>", " ".join(text.split()))


def _features(column: Any) -> Any:
    if isinstance(column, Mapping):
        return [{"name": name, **_features(inner)} for name, inner in column.items()]
    if isinstance(column, list):
        return {"list": column[0] if isinstance(column[0], str) else _features(column[0])}
    return {"dtype": column}


def _figure(figure: Figure) -> tuple[str, str, str, str]:
    estimate, unit = figure.estimate, unit_of(figure.measure)
    if estimate["value"] is None:
        value = f"Undefined. {estimate['reason']}"
    else:
        value = number(estimate["value"], unit)
        if estimate.get("low") is not None:
            value += f" ({number(estimate['low'], unit)} to {number(estimate['high'], unit)})"
    return GROUP_TITLES[figure.section], str(MEASURES[figure.measure]), value, f"{estimate['items']:,}"


def _campaign(campaign: Campaign, annotators: Mapping[int, str]) -> Row:
    report = report_of(campaign)
    return {
        "campaign": campaign,
        "name": _plain(campaign.name),
        "annotators": [
            f"{_plain(annotators[person['id']])} ({person['answers']:,})"
            for person in report["annotators"]
            if person["answers"]
        ],
        "figures": [_figure(figure) for figure in main_figures(report)],
        "methods": methods(report),
        "guideline": guidelines.current(campaign),
    }


@translation.override("en")
def card(scope: Scope, statistics: Statistics, paths: Mapping[str, str], typed: bool) -> str:
    project, supervision = scope.project, Supervision.of(scope.project)
    files = [{"split": split, "path": path} for split, path in paths.items()]
    metadata = {
        "pretty_name": project.name,
        "language": [project.language],
        "task_categories": ["text-classification"],
        "configs": [{"config_name": "default", "data_files": files}],
    } | ({"dataset_info": {"features": _features(columns_of(scope))}} if typed else {})
    annotators = scope.annotators()
    campaigns = project.campaigns.filter(pk__in=statistics.campaigns).order_by("pk")
    context = {
        # JSON is YAML too, and needs no thought about quoting.
        "metadata": {name: json.dumps(value, ensure_ascii=False) for name, value in metadata.items()},
        "title": _plain(project.name),
        "project": project,
        "ids_only": scope.ids_only,
        "is_partial": scope.withheld_items().exists(),
        "splits": dict(statistics.splits),
        "types": list(statistics.by_type()),
        "sources": sorted(statistics.sources.items()),
        "campaigns": [_campaign(campaign, annotators) for campaign in campaigns],
        "limits": {"emerging": BAG_LIMIT, "homograph": HOMOGRAPH_POSTS, "prevalent": supervision.contexts},
        "gap_days": prevalent_gap(supervision).days,
    }
    return render_to_string("exports/card.md", context)
