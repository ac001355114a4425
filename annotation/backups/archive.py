"""The layout of a backup: a zip with a manifest, a zstd stream for each table, and the stored files."""

from typing import Any

FORMAT = 1
MANIFEST = "firstday-backup.json"


def table_member(table: str) -> str:
    return f"tables/{table}.jsonl.zst"


def file_member(name: str) -> str:
    return f"files/{name}"


def summary(manifest: dict[str, Any]) -> str:
    counted = {"projects": "projects_project", "posts": "corpus_post", "answers": "labeling_answer"}
    counts = {what: manifest["tables"][table]["rows"] for what, table in counted.items()}
    return ", ".join(f"{what}: {count:,}" for what, count in (counts | {"files": len(manifest["files"])}).items())
