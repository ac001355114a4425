"""Bytes into lines, in the encoding that the user names."""

import io
import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from itertools import chain
from typing import IO

from annotation.files.rows import HEAD, LINE_LIMIT, BadRowError, too_large, unreadable

ENCODING_ADVICE = "Save the file as UTF-8, or name its encoding (--encoding), such as utf-16, cp932 or cp1252."
_UNDECODED = re.compile("[\udc80-\udcff]")


def undecodable(text: str) -> BadRowError | None:
    if not text.isascii() and _UNDECODED.search(text):
        return BadRowError(f"it cannot be read in this encoding. {ENCODING_ADVICE}")
    return None


class Text:
    """A text file whose first lines can be looked at before it is read, once, by lines or in chunks."""

    def __init__(self, stream: IO[bytes], encoding: str) -> None:
        try:
            # Undecodable bytes are kept as surrogates, so that they spoil one row and not the file.
            self._text = io.TextIOWrapper(stream, encoding, errors="surrogateescape", newline="")
        except LookupError:
            raise unreadable(f"There is no encoding called {encoding!r}.") from None
        self._lines = iter(partial(self._text.readline, LINE_LIMIT + 1), "")
        self.head: list[str] = []
        with self._decoding():
            for line in self._lines:
                self.head.append(line.removeprefix("\ufeff"))
                if len(self.head) == HEAD or sum(map(len, self.head)) > LINE_LIMIT:
                    break

    def lines(self) -> Iterator[str]:
        with self._decoding():
            for number, line in enumerate(chain(self.head, self._lines), 1):
                if len(line) > LINE_LIMIT:
                    raise too_large(f"Line {number}", LINE_LIMIT, "characters")
                # Files that were joined have a byte order mark at each seam.
                yield line.removeprefix("\ufeff")

    def read(self, size: int) -> str:
        """What follows the head."""
        with self._decoding():
            return self._text.read(size)

    @contextmanager
    def _decoding(self) -> Iterator[None]:
        try:
            yield
        except UnicodeError:
            raise unreadable(f"The file is not {self._text.encoding} text. {ENCODING_ADVICE}") from None
