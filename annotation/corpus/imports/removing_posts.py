"""Taking posts out again, with all that was derived from them."""

from collections import Counter
from collections.abc import Sequence

from django.db.models import Count, F, Max, Min
from django.db.models.functions import TruncDate

from annotation.corpus.bulk import batches
from annotation.corpus.models import DayCount, Entity, Mention, Post, Stream
from annotation.corpus.scanning import names_changed, summarise
from annotation.discovery.models import Bookmark
from annotation.labeling.models import CampaignState, FrozenMention, Item
from annotation.learning.models import DistantExample, Prediction
from annotation.projects.models import Project


class PostRemover:
    """A post that an item shows or asks about stays, so that the item and its answers keep their meaning."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self._items = Item.objects.filter(campaign__project=project)
        self._read: set[int] = set()
        self._shown: set[int] = set()
        self._read_served()  # Now, so that little is left to read while annotators wait for the locks.

    def remove(self, keys: Sequence[int]) -> Counter[str]:
        """Call in a transaction."""
        project = self._project
        names_changed(project)
        # No item may be served, and so come to show one of the posts, until they are gone.
        for campaign in project.campaigns.order_by("pk"):
            campaign.lock()
        needed = self._needed(keys)
        going = [key for key in keys if key not in needed]
        items = sum(map(self._delete, batches(going, 5000)))
        self._forget_examples(set(going))
        Stream.objects.filter(project=project).update(posts=F("posts") - len(going))
        return Counter(posts=len(going), kept=len(keys) - len(going), empty_items=items)

    def _read_served(self) -> None:
        served = set(self._items.filter(shown__isnull=False).values_list("pk", flat=True))
        for some in batches(served - self._read, 900):
            for shown in Item.objects.filter(pk__in=some).values_list("shown", flat=True):
                self._shown.update((shown or {}).get("posts", ()))
        self._read = served

    def _needed(self, keys: Sequence[int]) -> set[int]:
        self._read_served()
        needed = self._shown.intersection(keys)
        for some in batches(keys, 5000):
            for table in (FrozenMention, Item):
                needed.update(table.objects.filter(post__in=some).values_list("post", flat=True))
        return needed

    def _delete(self, posts: list[int]) -> int:
        """Return the number of items that went, because nobody had seen them and they had no post left."""
        mentions = Mention.objects.filter(post__in=posts).values("entity", day=TruncDate("created_at"))
        fewer = {(row["entity"], row["day"]): row["posts"] for row in mentions.annotate(posts=Count("pk"))}
        keys = {entity for entity, _day in fewer}
        days = DayCount.objects.filter(entity__in=keys)
        by_loss: dict[int, list[int]] = {}
        for count, entity, day in days.filter(day__in={day for _key, day in fewer}).values_list("pk", "entity", "day"):
            if loss := fewer.get((entity, day)):
                by_loss.setdefault(loss, []).append(count)
        for loss, counts in by_loss.items():
            DayCount.objects.filter(pk__in=counts).update(posts=F("posts") - loss)
        days.filter(posts=0).delete()
        Post.objects.filter(pk__in=posts).only("pk").delete()
        summarise(self._project, Entity.objects.filter(pk__in=keys))
        Prediction.objects.filter(entity__in=keys).delete()
        empty = self._items.filter(entity__in=keys, entity__post_count=0, shown__isnull=True, rulings=None)
        return empty.exclude(campaign__state=CampaignState.CLOSED).delete()[1].get(Item._meta.label, 0)

    def _forget_examples(self, posts: set[int]) -> None:
        examples = self._project.distant_examples.values_list("pk", "emerging_posts", "prevalent_posts")
        spoilt = [key for key, early, late in examples if not posts.isdisjoint(early + late)]
        DistantExample.objects.filter(pk__in=spoilt).delete()

    def finish(self) -> None:
        """Call in a transaction."""
        project = self._project
        project.lock()
        span = project.posts.aggregate(first_day=Min("created_at"), last_day=Max("created_at"))
        Stream.objects.filter(project=project).update(**{end: time and time.date() for end, time in span.items()})
        # The next search for new names then reads the whole stream.
        Bookmark.objects.filter(project=project).delete()
