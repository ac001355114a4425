"""From the verdict that starts a training to a re-ordered queue: `python -m benchmarks.active_learning.latency`.

The entities are copies of the typed candidates, so the encoders' work is stored already, as in a running project.
"""

import argparse
import json
import os

from benchmarks.datasets import CACHE, require_data
from benchmarks.scratch import scratch_instance


def main() -> None:
    parser = argparse.ArgumentParser(description="Time one turn of the loop.")
    parser.add_argument("--labelled", type=int, default=2000)
    parser.add_argument("--open", type=int, default=20_000)
    options = parser.parse_args()
    require_data()
    os.environ.pop("DATABASE_URL", None)
    os.environ.pop("REDIS_URL", None)
    os.environ.setdefault("FIRSTDAY_ENCODINGS", str(CACHE / "encodings"))
    with scratch_instance():
        from benchmarks.active_learning.turn import time_one_turn  # It needs Django's settings.

        print(json.dumps(time_one_turn(options.labelled, options.open)))


if __name__ == "__main__":
    main()
