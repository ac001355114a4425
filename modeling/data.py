"""The plain data that the models read and return."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from datetime import date, datetime

# A bag holds at most this many posts: the latest ones up to the cut-off.
BAG_LIMIT = 100

# Called with the share of the work done (0 to 1). It may raise to cancel the work.
Progress = Callable[[float], None]


def no_progress(share: float) -> None:
    """The default `Progress`."""


class ModelUnavailableError(Exception):
    """A pretrained encoder or a saved model could not be downloaded or read."""


@dataclass(frozen=True)
class Post:
    text: str
    time: datetime
    author: str = ""
    urls: tuple[str, ...] = ()


@dataclass(frozen=True)
class EntityType:
    name: str
    coarse: str
    parent: str = ""
    label_en: str = ""
    label_ja: str = ""
    description: str = ""


@dataclass(frozen=True)
class Bag:
    """An entity as it was known at its cut-off."""

    name: str
    posts: tuple[Post, ...]  # oldest first; a homograph's are those of its first day and the day before
    aliases: tuple[str, ...] = ()
    cutoff: date | None = None
    daily: Mapping[date, int] = field(default_factory=dict)  # all posts with the name, per day up to the cut-off
    earlier: tuple[Post, ...] = ()  # a homograph's latest posts before `posts`, which use the name's older senses

    @property
    def names(self) -> tuple[str, ...]:
        return (self.name, *self.aliases)


@dataclass(frozen=True)
class Example:
    """A bag with whatever is known about it. Every label may be missing."""

    bag: Bag
    prevalent: tuple[Post, ...] = ()  # posts from long after the cut-off, oldest first
    emerging: bool | None = None
    type: str | None = None
    marks: Mapping[int, bool] = field(default_factory=dict)  # index in `bag.posts`: is it an emerging context?
    distant: bool = False  # the labels come from a knowledge base or a burst, not from people


@dataclass(frozen=True)
class Homograph:
    """A name's whole timeline, and the new sense to look for in it."""

    name: str
    posts: tuple[Post, ...]  # oldest first
    aliases: tuple[str, ...] = ()
    type: EntityType | None = None
    description: str = ""
    first_day: date | None = None  # the label, given for training only


@dataclass(frozen=True)
class Typing:
    types: tuple[tuple[str, float], ...]  # every type with its probability, best first
    support: tuple[int, ...]  # indexes in `Bag.posts` of the posts behind the best type, strongest first


@dataclass(frozen=True)
class Reading:
    """All that the models say about one bag."""

    post_scores: tuple[float, ...]  # per post of the bag, the probability that it is an emerging context
    emerging_score: float
    typing: Typing
