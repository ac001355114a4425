"""How often each word and pair of words has occurred, in a fixed amount of memory."""

import zlib
from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

Keys = NDArray[np.uint64]

_BITS = 23
_MULTIPLIERS = (np.uint64(0x9E3779B97F4A7C15), np.uint64(0xC2B2AE3D27D4EB4F))
_MOST = np.iinfo(np.uint16).max


class Use(IntEnum):
    ANY = 0
    NAME = 1  # with a capital by choice
    PLAIN = 2  # in lower case by choice
    PRESENTED = 3  # in quotation marks, or after a word like "called"
    EARLY = 4  # in the stream's first weeks


def extend(keys: Keys, words: Keys) -> Keys:
    """The keys of phrases that are one word longer."""
    mixed = keys * _MULTIPLIERS[1]
    return (mixed ^ mixed >> np.uint64(29)) + words


class History:
    """A count-min sketch (Cormode and Muthukrishnan 2005): a count may be too high, but is never too low."""

    def __init__(self, stored: bytes = b"") -> None:
        self._counts = np.zeros((len(_MULTIPLIERS), 2**_BITS), np.uint16)
        if stored:
            self._counts[:] = np.frombuffer(zlib.decompress(stored), "<u2").reshape(self._counts.shape)

    def dump(self) -> bytes:
        return zlib.compress(self._counts.astype("<u2", copy=False).data, 1)

    def count(self, keys: Keys, use: Use = Use.ANY) -> NDArray[np.int64]:
        found = [row[slots] for row, slots in zip(self._counts, _slots(keys, use), strict=True)]
        return np.minimum.reduce(found).astype(np.int64)

    def add(self, keys: Keys, use: Use) -> None:
        keys, added = np.unique(keys, return_counts=True)
        total = np.minimum(self.count(keys, use) + added, _MOST)
        # Raising a counter only as far as this key needs keeps the other keys' errors small.
        for row, slots in zip(self._counts, _slots(keys, use), strict=True):
            np.maximum.at(row, slots, total.astype(np.uint16))

    def halve(self) -> None:
        self._counts >>= 1


def _slots(keys: Keys, use: Use) -> list[Keys]:
    salted = extend(keys, np.full(1, use, np.uint64))
    return [salted * multiplier >> np.uint64(64 - _BITS) for multiplier in _MULTIPLIERS]
