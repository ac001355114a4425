"""Recognising the posts of people who have asked to be removed, without keeping their names."""

import hashlib
import re
from collections.abc import Iterable
from functools import lru_cache

from annotation.corpus.models import Suppressed
from annotation.projects.models import Project
from modeling.text import fold

_MANUAL_REPOST = re.compile(r"rt @([\w.@-]*\w)")


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()


def handle_of(author: str) -> str:
    return fold(author).removeprefix("@")


@lru_cache(maxsize=100_000)
def author_digest(author: str) -> str:
    return _digest(f"author {handle_of(author)}")


def post_digest(source_id: str) -> str:
    return _digest(f"post {source_id}")


def suppress(project: Project, digests: Iterable[str]) -> None:
    rows = [Suppressed(project=project, digest=digest) for digest in digests]
    Suppressed.objects.bulk_create(rows, ignore_conflicts=True)


def suppressed_in(project: Project) -> set[str]:
    return set(Suppressed.objects.filter(project=project).values_list("digest", flat=True))


def is_suppressed(digests: set[str], author: str, repost_of: str, folded: str) -> bool:
    """Someone else's repost goes too, since it holds the same words."""
    reposted = _MANUAL_REPOST.match(folded)
    return (
        author_digest(author) in digests
        or bool(repost_of and post_digest(repost_of) in digests)
        or bool(reposted and author_digest(reposted[1]) in digests)
    )
