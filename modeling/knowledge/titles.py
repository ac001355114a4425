"""What a title says by its form."""

import re

_QUALIFIED = re.compile(r"(.*\S)\s+[(（]([^()（）]*)[)）]")
_DISAMBIGUATION = {"disambiguation", "曖昧さ回避"}


def split_title(title: str) -> tuple[str, str]:
    """The surface form and the qualifier: "Lantern (film)" is written "Lantern" in posts."""
    qualified = _QUALIFIED.fullmatch(title) if title.endswith((")", "）")) else None
    return (qualified[1], qualified[2]) if qualified else (title, "")


def surface(title: str) -> str:
    return split_title(title)[0]


def is_disambiguation(title: str) -> bool:
    return split_title(title)[1] in _DISAMBIGUATION
