"""How a model's ranking of types becomes a proposal."""

from collections import Counter
from typing import Any

from annotation.corpus.tree import Tree
from modeling.data import Typing

KEPT_TYPES = 10
# Below this, the fine type is likelier wrong than right.
_SURE = 0.5


def ranked_types(typing: Typing) -> list[dict[str, Any]]:
    return [{"type": name, "p": round(probability, 5)} for name, probability in typing.types[:KEPT_TYPES]]


def best_type(typing: Typing, tree: Tree) -> str:
    """The first type, or the likeliest coarse type when the first is unsure."""
    name, probability = typing.types[0]
    if probability >= _SURE:
        return name
    coarse: Counter[str] = Counter()
    for name, probability in typing.types:
        coarse[known.coarse if (known := tree.get(name)) else name] += probability  # type: ignore[assignment]
    return coarse.most_common(1)[0][0]
