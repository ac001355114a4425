"""Django's SQLite backend, with a queue for the one write lock.

SQLite's own writers sleep and try again, so the lock stands idle while they sleep, and a busy import can keep an
annotator out for seconds. Here they wait on a file lock, which the kernel hands on at once and frees after a kill.
"""

import fcntl
from contextlib import ExitStack
from pathlib import Path
from typing import IO, Any

from django.db.backends.sqlite3 import base


def _locked(path: str) -> IO[str]:
    file = Path(path).open("a")  # noqa: SIM115 (closing it is what frees the lock)
    fcntl.flock(file, fcntl.LOCK_EX)
    return file


class DatabaseWrapper(base.DatabaseWrapper):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._turn = ExitStack()

    def _start_transaction_under_autocommit(self) -> None:
        name = self.settings_dict["NAME"]
        with ExitStack() as turn:
            # Whoever is next holds the first lock, so a writer that has just had its turn cannot push in again.
            with _locked(f"{name}-next"):
                turn.enter_context(_locked(f"{name}-turn"))
            super()._start_transaction_under_autocommit()  # type: ignore[misc]
            self._turn = turn.pop_all()

    def _commit(self) -> None:
        with self._turn:
            super()._commit()  # type: ignore[misc]

    def _rollback(self) -> None:
        with self._turn:
            super()._rollback()  # type: ignore[misc]

    def _close(self) -> None:
        with self._turn:
            super()._close()  # type: ignore[misc]
