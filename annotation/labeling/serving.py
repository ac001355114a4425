"""What an annotator is shown of an item. It holds nothing about other people, and no sign of a hidden check."""

from typing import Any

from annotation.labeling.kinds import KINDS
from annotation.labeling.labels import current_cutoff, prediction_of
from annotation.labeling.models import Answer, Assignment, Item, KindName, Purpose
from annotation.prepared import save


def freeze(item: Item) -> None:
    """Fix the item's posts, order and suggestions, so that everyone answers the same question."""
    if item.shown is not None:
        return
    kind, entity = KINDS[item.campaign.kind], item.entity
    cutoff, prediction = current_cutoff(entity), prediction_of(entity)
    # A prediction for another cut-off describes other posts. Proposed first days do not depend on it.
    if prediction and prediction.cutoff != cutoff and kind.name != KindName.FIRST_DAY:
        prediction = None
    suggestions = kind.suggest(item, prediction) if prediction else []
    item.model_label = suggestions[0]["label"] if suggestions else ""
    if item.audit:
        prediction, suggestions = None, []
    item.shown = {
        "names": list(entity.names),
        "order": "ranked" if prediction else "date",
        "suggestions": suggestions,
        **kind.freeze(item, cutoff, prediction),
    }
    save(item, "shown", "model_label")


def present_item(item: Item, viewer: Assignment | None = None) -> dict[str, Any]:
    own = viewer.latest if viewer else None
    shown = item.shown or {}
    return {
        "id": item.pk,
        "kind": item.campaign.kind,
        "name": shown["names"][0],
        "aliases": shown["names"][1:],
        "blind": item.audit,
        "practice": item.purpose == Purpose.PRACTICE,
        "second_round": bool(viewer and viewer.informed and item.second_round),
        "order": shown["order"],
        "suggestions": shown["suggestions"],
        "revision": own.revision if own else 0,
        "answer": own and present_answer(own),
        **KINDS[item.campaign.kind].present(item, shown),
    }


def present_answer(answer: Answer) -> dict[str, Any]:
    fields = ("move", "label", "marked", "skip_reason", "note", "flag")
    return {field: getattr(answer, field) for field in fields} | {"read": answer.shown.get("read", [])}
