"""Keeping a set of child processes running, and stopping them all together."""

import logging
import os
import signal
import subprocess
import sys
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress

logger = logging.getLogger(__name__)

_GRACE_SECONDS = 3


class Supervisor:
    def __init__(self, commands: Mapping[str, Sequence[str]], inherited: Mapping[str, int]) -> None:
        """Each command is a Python module with its arguments. `inherited` gives a child one open descriptor."""
        self._commands, self._inherited = commands, inherited
        self._children: dict[str, subprocess.Popen[bytes]] = {}

    def revive(self) -> None:
        """Start whatever is not running."""
        for name, command in self._commands.items():
            child = self._children.get(name)
            if child and child.poll() is None:
                continue
            if child:
                logger.warning("The %s stopped with status %s and is started again.", name, child.returncode)
            descriptors = [self._inherited[name]] if name in self._inherited else []
            # -P keeps a folder of the user's, named like one of ours, from being imported instead.
            self._children[name] = subprocess.Popen(
                [sys.executable, "-P", "-m", *command],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                pass_fds=descriptors,
            )

    def stop(self) -> None:
        for child in self._children.values():
            child.terminate()
        deadline = time.monotonic() + _GRACE_SECONDS
        for child in self._children.values():
            with suppress(subprocess.TimeoutExpired):
                child.wait(max(0, deadline - time.monotonic()))
        # A worker in the middle of a job would finish it first. The job's row brings it back at the next start.
        for child in self._children.values():
            child.kill()
            child.wait()


def leave_with_parent() -> None:
    """In a child: end when the supervisor is gone, even if it was killed without the chance to stop us."""
    parent = os.getppid()
    while os.getppid() == parent:
        time.sleep(1)
    os.kill(os.getpid(), signal.SIGTERM)
    time.sleep(_GRACE_SECONDS)
    os._exit(1)
