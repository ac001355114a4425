"""Labelling on SQLite while a million posts are imported and a model is trained."""

import time
from concurrent.futures import ThreadPoolExecutor

from benchmarks.labeling.firstday import running, team_of, timed
from benchmarks.labeling.load import Figures, label
from benchmarks.labeling.timelines import write_stream
from tests.support.instance import ROOT, Instance

_THINKING_SECONDS = 0.25


def label_during_import_and_training(instance: Instance) -> Figures:
    stream = write_stream(instance.folder / "stream.jsonl", "en")
    for what in ("posts", "entities"):
        instance.run(f"import_{what}", ROOT / "fixtures" / "demo" / f"{what}.jsonl", "--project=demo")
    instance.python("Job.objects.all().delete()")
    with running(instance), ThreadPoolExecutor() as pool:
        team = team_of(instance)
        commands = {
            "import_seconds": pool.submit(timed, instance, "import_posts", stream, "--project=stream"),
            "train_seconds": pool.submit(timed, instance, "train", "--project=demo"),
        }

        def have_ended(_seconds: float) -> bool:
            time.sleep(_THINKING_SECONDS)
            return all(command.done() for command in commands.values())

        return label(team, have_ended) | {name: command.result() for name, command in commands.items()}
