"""The options of an import, which the page, the API and the commands share."""

from collections.abc import Iterable, Mapping
from typing import Any

from annotation.errors import RefusalError


def pairs_of(entries: Iterable[str]) -> dict[str, str]:
    """From entries such as "text=Headline"."""
    pairs = {}
    for entry in filter(str.strip, entries):
        name, sign, value = entry.partition("=")
        if not sign:
            raise RefusalError(f"{entry.strip()!r} must be two names with = between them.")
        pairs[name.strip()] = value.strip()
    return pairs


def as_params(options: Mapping[str, Any]) -> dict[str, Any]:
    """Those that are set, as a job stores them."""
    return {name: value if isinstance(value, dict) else str(value) for name, value in options.items() if value}
