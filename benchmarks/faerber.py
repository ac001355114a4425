"""Färber et al.'s four challenges and Table 3 on the news stream: `python -m benchmarks.faerber`.

It runs the commands that a user would, in a temporary instance.
"""

import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable

from benchmarks import datasets

# The whole stream lies between these days.
EARLIER, LATER = "2022-09-01", "2023-12-31"


def print_challenges(figures: dict) -> None:
    print(f"{figures['posts']:,} posts from {figures['earlier']} to {figures['later']}\n")
    print("| Challenge | Mentions | Entities | Surface forms |\n| --- | ---: | ---: | ---: |")
    for row in figures["challenges"]:
        print(f"| {row['number']} | {row['mentions']:,} | {row['entities']:,} | {row['forms']:,} |")
    novel = figures["entities"]["new"]
    print(f"\nNew entities: {novel['total']:,}. Named: {figures['named']:,}. In the posts: {novel['in_posts']:,}.\n")


def measure(firstday: Callable[..., str]) -> None:
    firstday("import_posts", *sorted((datasets.DATA / "streams").glob(datasets.STREAMS["en"])))
    for day in (EARLIER, LATER):
        firstday("import_kb", *sorted((datasets.DATA / "kb").iterdir()), "--as-of", day)
    print_challenges(json.loads(firstday("compare_snapshots")))
    print(firstday("faerber_baseline", "--labels", "snapshots"))
    firstday("import_types", datasets.DATA / "emerging" / "types.tsv")
    firstday("import_entities", datasets.DATA / "emerging" / datasets.ENTITY_FILES["en"])
    print("The candidates and their labels are model-labelled.")
    print(firstday("faerber_baseline", "--labels", "verdicts"))


def main() -> None:
    datasets.require_data()
    with tempfile.TemporaryDirectory() as home:
        # Without these, the commands would write to the user's own database.
        environment = {name: value for name, value in os.environ.items() if name not in ("DATABASE_URL", "REDIS_URL")}

        def firstday(*arguments: object) -> str:
            command = [sys.executable, "-m", "webapp", *map(str, arguments), "--project", "news"]
            return subprocess.check_output(command, env=environment | {"FIRSTDAY_HOME": home}, text=True)

        measure(firstday)


if __name__ == "__main__":
    main()
