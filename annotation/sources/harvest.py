"""What one poll has gathered. It is stored even if the poll then fails, so nothing is fetched twice."""

import re
import time
import zlib
from collections.abc import Iterator
from contextlib import contextmanager

from django.utils import timezone

from annotation.corpus.bulk import stored_time
from annotation.corpus.imports.posts import PostRow, parse_post
from annotation.files.tables import Row
from annotation.files.values import DateStyle
from annotation.sources.models import Service, Source, WatchedStatus
from modeling.matching import NameMatcher

# All sources and webhooks share one worker, so a poll that has more to read stops and comes back.
_SECONDS = 5


class Harvest:
    def __init__(self, source: Source) -> None:
        self.source, self.cursor = source, dict(source.cursor)
        self.posts: list[PostRow] = []
        self.edited: list[PostRow] = []
        self.deleted: list[str] = []
        self.deleted_accounts: list[str] = []
        self.watched: list[WatchedStatus] = []
        self.unwatched: list[int] = []
        self.filtered = self.unreadable = 0
        self.counting = True  # False during records that an earlier poll has counted
        self.behind = self.gap = False
        self.wait: float | None = None  # seconds, at the server's request
        self._end = time.monotonic() + _SECONDS
        words = [word for word in re.split("[,、，]", source.words) if word.strip()]
        self._words = NameMatcher((word, True) for word in words) if words else None

    @property
    def seconds_left(self) -> float:
        return max(0, self._end - time.monotonic())

    @contextmanager
    def skipping_bad_record(self) -> Iterator[None]:
        """Anyone can write to these services. A malformed record is counted, and must not block the ones after it."""
        try:
            yield
        except (ValueError, LookupError, TypeError, AttributeError, OverflowError):
            self.unreadable += self.counting

    def offer(self, row: Row | None, edited: bool = False) -> PostRow | None:
        """Keep a post unless the source's filters leave it out."""
        if row is None:
            return None
        post = parse_post(self.source.project_id, DateStyle(), row)
        # Writers set their own dates. One in the future would move the end of the stream.
        post = post._replace(created_at=min(post.created_at, stored_time(timezone.now())))
        if edited:
            self.edited.append(post)
        if not self._wants(post):
            self.filtered += self.counting
            return None
        self.posts.append(post)
        return post

    def _wants(self, post: PostRow) -> bool:
        source = self.source
        # Feeds often declare a language that they are not in, and whoever adds one has seen it.
        any_language = source.any_language or source.service == Service.FEED
        return (
            bool(post.folded)
            and (any_language or post.lang.partition("-")[0] in ("", source.project.language))
            and zlib.crc32((post.author or post.source_id).encode()) % 100 < source.percent
            and (self._words is None or bool(self._words.keys_in(post.folded)))
        )
