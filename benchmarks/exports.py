"""Export speed and peak memory at two sizes: `python -m benchmarks.exports [ANSWERS...]`.

It builds an invented project in a temporary FIRSTDAY_HOME, or in the empty database that DATABASE_URL names.
"""

import os
import random
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from datetime import UTC, datetime, timedelta
from pathlib import Path

import django

POSTS_PER_ITEM = 20
OVERLAP = 3
# Annotators work at their own pace, so the answers to one item lie this many rows apart.
ROUND = 2500
START = datetime(2026, 1, 1, tzinfo=UTC)
EXPORTS = [("answers", "jsonl"), ("answers", "csv"), ("posts", "jsonl"), ("dataset", "parquet")]


def build(slug: str, answers: int) -> dict[str, int]:
    """Every item shows posts of its own, and has three answers. Return the rows of each export."""
    from django.db import connection, transaction

    from annotation.commands import migrate_if_needed
    from annotation.corpus.bulk import batches, insert_rows, stored_time
    from annotation.corpus.imports.posts import PostRow, add_posts
    from annotation.corpus.models import Entity, Mention
    from annotation.labeling.models import Answer, Assignment, Campaign, Item
    from annotation.projects.models import Project, User

    migrate_if_needed()
    project, chance = Project.objects.create(slug=slug, name=slug), random.Random(0)
    campaign = Campaign.objects.create(
        project=project, name="Emerging", kind="emerging", overlap=OVERLAP, audit_share=0
    )
    users = [User.objects.create(username=f"{slug}-{number}", simulated=True) for number in range(OVERLAP)]
    count = answers // OVERLAP
    for numbers in batches(range(count), ROUND):
        times = [START + timedelta(days=number * 300 // count) for number in numbers]
        posts = [
            PostRow(project.pk, str(10**18 + number * 100 + n), stored_time(moment), text, text, "writer", "[]", "", "")
            for number, moment in zip(numbers, times, strict=True)
            for text in [f"first look at zorvath {number}, the new puzzle game that everyone is talking about today"]
            for n in range(POSTS_PER_ITEM)
        ]
        with transaction.atomic():
            add_posts(project, posts)
            keys = project.posts.order_by("-pk").values_list("pk", flat=True)[: len(posts)]
            bags = list(batches(reversed(keys), POSTS_PER_ITEM))
            entities = Entity.objects.bulk_create(
                Entity(project=project, name=f"Zorvath {number}", draw=0, post_count=POSTS_PER_ITEM, last_seen=moment)
                for number, moment in zip(numbers, times, strict=True)
            )
            placed = zip(entities, times, bags, strict=True)
            mentions = [(entity.pk, stored_time(moment), key) for entity, moment, bag in placed for key in bag]
            insert_rows(Mention, ["entity_id", "created_at", "post_id"], mentions)
            settled = {"open": False, "outcome": "settled", "verdict": "emerging", "basis": "majority"}
            common = {"names": ["Zorvath"], "order": "ranked", "copies": [1] * POSTS_PER_ITEM, "suggestions": []}
            items = Item.objects.bulk_create(
                Item(campaign=campaign, entity=entity, position=number, shown=common | {"posts": bag}, **settled)
                for number, entity, bag in zip(numbers, entities, bags, strict=True)
            )
            given = {"revision": 1, "label": "emerging", "guideline_version": 1, "seconds": 4.2}
            written = Answer.objects.bulk_create(
                Answer(item=item, user=user, key=item.pk, shown=item.shown, marked=chance.sample(bag, 2), **given)
                for user in users
                for item, bag in zip(items, bags, strict=True)
            )
            Assignment.objects.bulk_create(
                Assignment(campaign=campaign, item=one.item, user=one.user, latest=one, independent=one)
                for one in written
            )
    if connection.vendor == "postgresql":
        connection.cursor().execute("ANALYZE")  # As autovacuum would have, while the answers came in.
    return {"answers": count * OVERLAP, "posts": count * POSTS_PER_ITEM, "dataset": count}


def measure(slug: str, what: str, file_format: str, rows: int) -> None:
    """Time the whole command, start-up included."""
    manage = Path(__file__).resolve().parents[1] / "manage.py"
    command = [sys.executable, str(manage), "export", what, "--project", slug, "--format", file_format]
    start = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    wall, cpu = time.perf_counter() - start, usage.ru_utime + usage.ru_stime
    if status:
        raise SystemExit(f"{' '.join(command)} failed")
    print(
        f"{what} as {file_format}: {rows:,} rows in {wall:.2f} s, {rows / wall:,.0f}/s "
        f"({rows / cpu:,.0f} per second of CPU), peak {usage.ru_maxrss / 1024:.0f} MB",
        flush=True,
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ |= {"FIRSTDAY_HOME": home, "DJANGO_SETTINGS_MODULE": "webapp.settings"}
        for size in map(int, sys.argv[1:] or ["15000", "150000"]):
            # A child's peak memory starts from its parent's, so the parent stays small.
            with ProcessPoolExecutor(1, initializer=django.setup) as pool:
                counts = pool.submit(build, f"size-{size}", size).result()
            for name, output_format in EXPORTS:
                measure(f"size-{size}", name, output_format, counts[name])
