"""What the frozen encoders computed, kept on disk, so that a new model or a new process encodes no text again."""

import hashlib
import os
import sqlite3
from collections.abc import Callable, Hashable
from functools import cache
from pathlib import Path
from typing import TypeVar

import torch
from torch import Tensor

Key = TypeVar("Key", bound=Hashable)

_BYTES_PER_ENCODER = 2**30


def stored(compute: Callable[[list[Key]], Tensor], dtype: torch.dtype, *model: object) -> Callable[[list[Key]], Tensor]:
    """`compute`, remembered in the folder that FIRSTDAY_ENCODINGS names, if any. The oldest rows make room.

    `model` is everything but the key that a row depends on.
    """

    def recall(keys: list[Key]) -> Tensor:
        if not (folder := os.environ.get("FIRSTDAY_ENCODINGS")):
            return compute(keys)
        database = _open(Path(folder) / f"{_digest(model).hex()}.sqlite3")
        digests = [_digest(key) for key in keys]
        found = {
            digest: row
            for digest in digests
            for (row,) in database.execute("SELECT row FROM encodings WHERE digest = ?", [digest])
        }
        if missing := {digest: key for digest, key in zip(digests, keys, strict=True) if digest not in found}:
            new = dict(zip(missing, (row.numpy().tobytes() for row in compute(list(missing.values()))), strict=True))
            kept = _BYTES_PER_ENCODER // max(map(len, new.values()))
            with database:
                database.executemany("INSERT OR IGNORE INTO encodings VALUES (?, ?)", new.items())
                database.execute("DELETE FROM encodings WHERE rowid <= (SELECT max(rowid) FROM encodings) - ?", [kept])
            found |= new
        return torch.frombuffer(bytearray().join(map(found.__getitem__, digests)), dtype=dtype).view(len(keys), -1)

    return recall


def _digest(value: object) -> bytes:
    return hashlib.blake2b(ascii(value).encode(), digest_size=16).digest()


@cache
def _open(path: Path) -> sqlite3.Connection:
    path.parent.mkdir(parents=True, exist_ok=True)
    database = sqlite3.connect(path, timeout=60, check_same_thread=False)
    database.executescript(
        "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;"
        "CREATE TABLE IF NOT EXISTS encodings (digest BLOB UNIQUE, row BLOB)"
    )
    return database
