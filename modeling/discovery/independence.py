"""Counting posts so that copies and one noisy author do not make a burst."""

import re
from collections import Counter
from collections.abc import Iterable

from modeling.discovery import words as w
from modeling.discovery.day import Day

Wording = tuple[int, ...]

# Two posts do not share a run of this many words by chance.
_RUN = 5
_CUT_SHORT = re.compile(r"…|\.\.\.").search


def _wording(day: Day, post: int) -> Wording:
    span = slice(day.starts[post], day.starts[post + 1])
    return tuple(day.words[span][day.traits[span] & (w.BREAK | w.HASHTAG | w.COLON) == 0].tolist())


def independent_posts(day: Day, posts: Iterable[int], per_author: int) -> tuple[int, int]:
    """The number of posts that are worded afresh, at most `per_author` of each author, and that of their authors.

    A copy differs from another post by tags and links alone, or stands whole inside it, or is a cut piece of it.
    """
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
    return sum(min(count, per_author) for count in authors.values()), len(authors)
