"""Counting posts so that copies and one noisy author do not make a burst."""

import re
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from modeling.discovery import words as w
from modeling.discovery.day import Day
from modeling.emergence.wording import INTRODUCING
from modeling.text import fold

Wording = tuple[int, ...]

# Two posts do not share a run of this many words by chance.
_RUN = 5
_CUT_SHORT = re.compile(r"…|\.\.\.").search


class Support(NamedTuple):
    independent: int  # posts that are no copies, with a limit for each author
    authors: int  # of those posts
    carried: int  # all posts but reposts and an author's own repeats
    introduced: bool  # some post announces something


def _wording(day: Day, post: int) -> Wording:
    span = slice(day.starts[post], day.starts[post + 1])
    return tuple(day.words[span][day.traits[span] & (w.BREAK | w.HASHTAG | w.COLON) == 0].tolist())


def support_of(day: Day, posts: Iterable[int], per_author: int) -> Support:
    """A copy differs from another post by tags and links alone, stands whole inside it, or is a cut piece of it."""
    wordings = {post: _wording(day, post) for post in posts}
    seen: set[Wording] = set()
    authors: Counter[str | int] = Counter()
    for post in sorted(wordings, key=lambda post: (-len(wordings[post]), post)):
        wording = wordings[post]
        runs = {wording[start : start + _RUN] for start in range(max(1, len(wording) - _RUN + 1))}
        shared = len(runs & seen)
        if shared < len(runs) and not (shared > 1 and _CUT_SHORT(day.posts[post].text)):
            authors[day.posts[post].author or post] += 1
        seen |= runs
    return Support(
        independent=sum(min(count, per_author) for count in authors.values()),
        authors=len(authors),
        carried=sum(day.carriers[post] for post in wordings),
        introduced=any(INTRODUCING.search(fold(day.posts[post].text)) for post in wordings),
    )
