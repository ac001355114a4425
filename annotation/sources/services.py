"""Each service is a module with `check_address(url)` and `collect(source, harvest)`."""

from types import ModuleType

from annotation.sources import bluesky, feed, mastodon
from annotation.sources.models import Service

SERVICES: dict[str, ModuleType] = {Service.FEED: feed, Service.MASTODON: mastodon, Service.BLUESKY: bluesky}
