from collections import Counter
from collections.abc import Iterator
from typing import Any

from django.db import transaction
from django.db.models import TextField, Value
from django.db.models.functions import Cast, Concat, Left
from django.utils.translation import gettext as _

from annotation.corpus.bulk import batches
from annotation.corpus.imports.posts import erase
from annotation.corpus.imports.removing_posts import PostRemover
from annotation.corpus.models import Post
from annotation.corpus.scanning import newest_post
from annotation.corpus.suppression import (
    author_digest,
    handle_of,
    is_suppressed,
    post_digest,
    suppress,
    suppressed_in,
)
from annotation.errors import RefusalError
from annotation.jobs.models import Job, JobKind
from annotation.jobs.queueing import enqueue
from annotation.jobs.running import Run
from annotation.projects.models import Action, Member, Project, record
from annotation.sources.models import WatchedStatus

_READ_AT_ONCE, _REMOVED_AT_ONCE = 50_000, 500
_REPOST_PREFIX = 300  # characters, enough for "RT @" and any handle


def job_params(author: str) -> dict[str, str]:
    """The job is on record for good, so it holds only a digest of the name."""
    if not handle_of(author):
        raise RefusalError(_("Name the author whose posts are to be removed."))
    return {"author": author_digest(author)}


def start_removal(admin: Member, author: str) -> Job:
    return enqueue(admin.project, JobKind.REMOVE_AUTHOR, admin.user, **job_params(author))


def _every_post(run: Run, start: float, end: float, *columns: Any) -> Iterator[tuple[Any, ...]]:
    posts, last = run.project.posts.order_by("pk").values_list("pk", *columns), 0
    newest = newest_post(run.project)
    while rows := list(posts.filter(pk__gt=last)[:_READ_AT_ONCE]):
        yield from rows
        last = rows[-1][0]
        run.stage(start, end)(min(1, last / max(1, newest)))


def _remove(project: Project, remover: PostRemover, keys: list[int]) -> Counter[str]:
    posts = Post.objects.filter(pk__in=keys)
    WatchedStatus.objects.filter(source__project=project, uri__in=posts.values("source_id")).delete()
    counts = remover.remove(keys)
    # What is left is shown by an item. An id can name its author, so that goes too.
    erase(posts)
    anonymous = Concat(Value("removed-"), Cast("pk", TextField()), output_field=TextField())
    posts.update(author="", repost_of="", source_id=anonymous)
    return counts


def remove_author(run: Run) -> dict[str, Any]:
    project, wanted = run.project, run.params["author"]
    with transaction.atomic():
        project.lock()  # An import's batch is then either stored and found below, or filtered.
        suppress(project, [wanted])
    own = _every_post(run, 0, 0.4, "author", "source_id")
    suppress(project, [post_digest(source_id) for _key, author, source_id in own if author_digest(author) == wanted])
    digests, posts = (
        suppressed_in(project),
        _every_post(run, 0.4, 0.8, "author", "repost_of", Left("folded", _REPOST_PREFIX)),
    )
    keys = [key for key, *facts in posts if is_suppressed(digests, *facts)]
    remover, counts = PostRemover(project), Counter[str]()
    for some in batches(keys, _REMOVED_AT_ONCE):
        with transaction.atomic():
            run.confirm()
            counts += _remove(project, remover, some)
    with transaction.atomic():
        if keys or run.job.attempts > 1:
            remover.finish()
        record(project, run.user, Action.AUTHOR_REMOVED, deleted=counts["posts"], blanked=counts["kept"])
    if keys and (project.discovering or project.entities.exists()):
        run.follow_with(JobKind.ANALYZE)
    return {"deleted": counts["posts"], "blanked": counts["kept"]}
