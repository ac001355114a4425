"""The order in which to ask. A strategy gives each candidate a priority; `order` does the rest."""

import random
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from modeling.sampling.batches import spread

_VARIETY = 0.25
_RARITY = 0.15


@dataclass(frozen=True)
class Candidate:
    """A question that could be asked, with what a model says of it."""

    guesses: Sequence[tuple[str, float]] = ()  # answers with their probabilities, best first; none without a model
    emerging: float = 0.0
    texts: Sequence[str] = ()  # its name and a post, by which near-duplicates are told
    outdated: bool = False  # the guesses are an earlier model's

    def probability(self, rank: int) -> float:
        return self.guesses[rank][1] if rank < len(self.guesses) else 0.0


# From the candidates, and how many verdicts each answer has so far, to their priorities. The highest goes first.
Strategy = Callable[[Sequence[Candidate], Mapping[str, int]], Sequence[float]]


def at_random(candidates: Sequence[Candidate], known: Mapping[str, int]) -> list[float]:
    return [0.0] * len(candidates)


def margin(candidates: Sequence[Candidate], known: Mapping[str, int]) -> list[float]:
    """The smallest gap between the two likeliest answers goes first."""
    return [candidate.probability(1) - candidate.probability(0) for candidate in candidates]


def likeliest_emerging(candidates: Sequence[Candidate], known: Mapping[str, int]) -> list[float]:
    return [candidate.emerging for candidate in candidates]


def mixed(candidates: Sequence[Candidate], known: Mapping[str, int]) -> list[float]:
    """Uncertainty, lessened by each candidate ahead that is torn between the same answers, and for common answers.

    Uncertainty is the runner-up's probability. A small margin also favours posts that say nothing, and so teach little.
    """
    priorities = [candidate.probability(1) for candidate in candidates]
    ahead: Counter[frozenset[str]] = Counter()
    for index in sorted(range(len(candidates)), key=priorities.__getitem__, reverse=True):
        answers = [answer for answer, _ in candidates[index].guesses[:2]]
        confusion = frozenset(answers)
        priorities[index] /= (1 + ahead[confusion]) ** _VARIETY * (1 + known.get(answers[0], 0)) ** _RARITY
        ahead[confusion] += 1
    return priorities


STRATEGIES: dict[str, Strategy] = {
    "random": at_random,
    "margin": margin,
    "emerging": likeliest_emerging,
    "mixed": mixed,
}


def order(strategy: str, candidates: Sequence[Candidate], known: Mapping[str, int], seed: int = 0) -> list[int]:
    """Every index of `candidates` once: those that the newest model has read first, and ties at random."""
    shuffled = random.Random(seed).sample(range(len(candidates)), len(candidates))
    ranking = []
    for outdated in (False, True):
        read = [index for index in shuffled if candidates[index].guesses and candidates[index].outdated == outdated]
        priorities = dict(zip(read, STRATEGIES[strategy]([candidates[index] for index in read], known), strict=True))
        ranking += sorted(read, key=priorities.__getitem__, reverse=True)
    ranking += [index for index in shuffled if not candidates[index].guesses]
    return spread(ranking, [candidate.texts for candidate in candidates])
