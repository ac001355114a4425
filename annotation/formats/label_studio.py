"""Label Studio's exports, as rows of answers. Its JSON is flattened to the columns of its CSV."""

from collections.abc import Iterator
from typing import Any

import orjson

from annotation.files.columns import Columns
from annotation.formats.rows import Record, has

_NEEDED = ("annotation_id", "annotator", "id")
TABLE = Columns(tuple((name,) for name in (*_NEEDED, "text")), _NEEDED)


def is_task(record: Record) -> bool:
    return has(record, "data", "annotations")


def _chosen(value: Any) -> Any:
    """What a control holds: a choice, a taxonomy's leaf, a date or a line of text. Several stay a list."""
    if isinstance(value, str) and value.startswith(('{"', '[{"')):
        try:
            return _chosen(orjson.loads(value))
        except orjson.JSONDecodeError:
            return value
    if isinstance(value, list) and len(value) == 1:
        return _chosen(value[0])
    if has(value, "taxonomy"):
        return _chosen([path[-1] for path in value["taxonomy"]])
    return next((_chosen(value[key]) for key in ("choices", "datetime", "text") if has(value, key)), value)


def annotations_of(task: Record) -> Iterator[Record]:
    if "annotations" not in task:
        yield task
        return
    for annotation in task["annotations"]:
        results = () if annotation.get("was_cancelled") else annotation["result"]
        controls = {str(result["from_name"]): result["value"] for result in results}
        person = annotation["completed_by"]
        yield {
            **task["data"],
            **controls,
            **({"label": next(iter(controls.values()), None)} if len(controls) < 2 else {}),
            "id": task["id"],
            "annotator": person.get("email") or person["id"] if isinstance(person, dict) else person,
            **{key: annotation.get(key) for key in ("updated_at", "lead_time")},
        }


def answer_of(row: Record) -> Record | None:
    """None for a task that nobody has answered. A task that names no entity is known by its text."""
    if row["annotator"] in ("", None):
        return None
    return {heading: _chosen(value) for heading, value in row.items()} | {
        "task_id": row["id"],
        "task_text": row.get("text"),
    }
