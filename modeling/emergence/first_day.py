"""Ranking the days on which a known name may have taken its new sense."""

from collections.abc import Sequence
from datetime import date
from pathlib import Path
from typing import Self

import torch
from torch import Tensor
from torch.nn.functional import logsigmoid

from modeling.data import Homograph, Progress, no_progress
from modeling.duplicates import group_duplicates
from modeling.emergence.fitting import load_model, minimise, save_model
from modeling.emergence.senses import COLD_WEIGHTS, Timeline, posts_before, read_timeline
from modeling.emergence.wording import check_language

MAX_DAYS = 10
# How far labels may move a weight from its cold start, as a standard deviation.
_PRIOR_SPREAD = 0.5
_COLD = torch.tensor(list(COLD_WEIGHTS.values()), dtype=torch.float64)
# These tell the first post of a sense from its later ones, not one sense from another.
_ABOUT_SENSE = torch.tensor([key not in ("beats_earlier", "burst", "opens_timeline") for key in COLD_WEIGHTS])
# The log-odds that a post gains once the new sense is known to have begun.
_SENSE_EXISTS = 1.5


class FirstDayRanker:
    """A day is the first if one of its posts is in the new sense and no earlier post is."""

    def __init__(self, language: str) -> None:
        self.language = check_language(language)
        self._learned: dict[str, Tensor] = {}

    @property
    def _weights(self) -> Tensor:
        return self._learned.get("weights", _COLD)

    def rank(self, homographs: Sequence[Homograph], progress: Progress = no_progress) -> list[list[tuple[date, float]]]:
        """For each homograph, up to ten days that have posts, with their probabilities, best first."""
        rankings = []
        for done, homograph in enumerate(homographs, 1):
            ranking = []
            if homograph.posts:
                timeline = read_timeline(homograph, self.language)
                probabilities = _day_log_probabilities(timeline, self._weights).exp().tolist()
                ranking = list(zip(timeline.days, probabilities, strict=True))
            rankings.append(sorted(ranking, key=lambda pair: -pair[1])[:MAX_DAYS])
            progress(done / len(homographs))
        return rankings

    def sense_scores(self, homograph: Homograph, first_day: date) -> list[float]:
        """For each post, how likely it is to use the new sense: 0 before `first_day`, and 0.5 if it was not read."""
        old = posts_before(homograph, first_day)
        scores = dict.fromkeys(range(old), 0.0)
        if old < len(homograph.posts):
            timeline = read_timeline(homograph, self.language, first_day)
            odds = timeline.signals @ (self._weights * _ABOUT_SENSE) + _SENSE_EXISTS
            scores = dict(zip(timeline.indexes, odds.sigmoid().tolist(), strict=True)) | scores
        return [scores.get(index, 0.5) for index in range(len(homograph.posts))]

    def challengers(self, homograph: Homograph, day: date, count: int = 10) -> list[int]:
        """Indexes of the posts before `day` that are likeliest to use the new sense, best first and without copies."""
        earlier = posts_before(homograph, day)
        if not earlier:
            return []
        timeline = read_timeline(homograph, self.language)
        order = (timeline.signals @ self._weights).argsort(descending=True, stable=True).tolist()
        ranked = [timeline.indexes[row] for row in order if timeline.indexes[row] < earlier]
        groups = group_duplicates([homograph.posts[index].text for index in ranked])
        return [min(ranked[member] for member in group) for group in groups[:count]]

    def fit(self, homographs: Sequence[Homograph], *, seed: int = 0, progress: Progress = no_progress) -> None:
        """Learn afresh from the homographs whose `first_day` has posts. No step is random, so `seed` is unused."""
        cases = []
        for done, homograph in enumerate(homographs):
            progress(0.9 * done / len(homographs))
            if homograph.posts and homograph.first_day:
                timeline = read_timeline(homograph, self.language)
                if homograph.first_day in timeline.days:
                    cases.append((timeline, timeline.days.index(homograph.first_day)))

        def loss(change: Tensor) -> Tensor:
            weights = _COLD + _PRIOR_SPREAD * change
            fit = sum(_day_log_probabilities(timeline, weights)[first] for timeline, first in cases)
            return change.square().sum() / 2 - fit

        learned = {"weights": _COLD + _PRIOR_SPREAD * minimise(loss, len(_COLD))} if cases else {}
        progress(1.0)
        self._learned = learned

    def save(self, folder: Path) -> None:
        save_model(folder, self.language, COLD_WEIGHTS, self._learned)

    @classmethod
    def load(cls, folder: Path) -> Self:
        language, learned = load_model(folder, COLD_WEIGHTS)
        ranker = cls(language)
        ranker._learned = learned
        return ranker


def _day_log_probabilities(timeline: Timeline, weights: Tensor) -> Tensor:
    evidence = timeline.signals @ weights
    # Where the new sense stands out clearly, a faint resemblance is chance: the bar is half way to the best posts.
    bar = evidence.topk(min(3, len(evidence))).values.mean().clamp(min=0) / 2
    odds = (evidence - bar).exp()
    daily = torch.zeros(len(timeline.days), dtype=odds.dtype).index_add(0, timeline.day_indexes, odds)
    earlier = torch.cat([daily.new_zeros(1), daily.cumsum(0)[:-1]])
    return (logsigmoid(daily.log()) - earlier.log1p()).log_softmax(0)
