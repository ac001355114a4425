"""The demo's invented stream, for tests that need posts a model can make sense of."""

import json

from django.conf import settings


def demo_rows(name):
    return [json.loads(line) for line in (settings.FIXTURES_DIR / "demo" / f"{name}.jsonl").read_text().splitlines()]


def demo_entities(*names, labels=True):
    rows = [row for row in demo_rows("entities") if not names or row["name"] in names]
    return rows if labels else [{"name": row["name"]} for row in rows]
