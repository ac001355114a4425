"""Opening gzip, bzip2, zstd and zip, told by their first bytes, without ever unpacking a bomb."""

import bz2
import gzip
import io
import re
import zipfile
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from posixpath import basename, dirname, join
from typing import IO, Any

import pyzstd

from annotation.files.rows import DOCUMENT_LIMIT, PACKING_RATIO_LIMIT, UNPACKED_LIMIT, too_large, unreadable

_LAYER_LIMIT = 2
_BUFFER = 2**14
# A small file may be very repetitive.
_HARMLESS = 2**22
_DAMAGE = (EOFError, zlib.error, OSError, zipfile.BadZipFile, pyzstd.ZstdError)
# RuntimeError: it needs a password, or is packed in a way that Python lacks.
ZIP_ERRORS = (*_DAMAGE, ValueError, RuntimeError)
# Reddit's dumps are packed with a window of 2 GB.
_ZSTD = partial(pyzstd.ZstdFile, level_or_option={pyzstd.DParameter.windowLogMax: 31})
_UNPACKERS: dict[bytes, Callable[[Any], Any]] = {b"\x1f\x8b": gzip.open, b"BZh": bz2.open, b"\x28\xb5\x2f\xfd": _ZSTD}
_OTHER_FILE = re.compile(rb"\xd0\xcf\x11\xe0|PAR1|%PDF|\xfd7zXZ|7z\xbc\xaf|Rar!\x1a|.{257}ustar[\0 ]", re.S)
# An account's archive also holds direct messages, likes and deleted posts.
_ACCOUNT_POSTS = re.compile(r"tweets?(-part\d+)?\.js|outbox\.json")
_DATA = re.compile(r"[^.~].*\.(jsonl?|ndjson|[ct]sv|xlsx|xml|rss|atom|gz|zst|zip)", re.IGNORECASE)

Beside = Callable[[str], bytes]


def nothing_beside(name: str) -> bytes:
    return b""


@dataclass(frozen=True)
class Part:
    """One file, unpacked. `beside` reads a small file from the same folder, if there is one."""

    name: str  # empty outside a zip
    stream: Any
    beside: Beside
    is_workbook: bool = False


class _Metered(io.RawIOBase):
    """Counts what is read. Given `packed`, the bytes that it has come from, it stops at the limits."""

    def __init__(self, read: Callable[[int], bytes], packed: Callable[[], int] | None = None) -> None:
        self._read, self._packed, self.count = read, packed, 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        try:
            data = self._read(len(buffer))
        except _DAMAGE as error:
            raise unreadable(f"The packed file is damaged or cut off: {error}.") from None
        self.count += len(data)
        if self._packed:
            _check_size(self.count, self._packed())
        buffer[: len(data)] = data
        return len(data)


def _check_size(unpacked: int, packed: int) -> None:
    if unpacked > UNPACKED_LIMIT:
        raise too_large("The unpacked file", UNPACKED_LIMIT // 2**30, "GB")
    if unpacked > max(_HARMLESS, packed * PACKING_RATIO_LIMIT):
        raise too_large("The unpacked file", PACKING_RATIO_LIMIT, "times its packed size")


def unpack(source: IO[bytes], beside: Beside = nothing_beside) -> Iterator[Part]:
    return _unpack(Part("", source, beside), None, 0)


def _unpack(part: Part, packed: Callable[[], int] | None, layers: int) -> Iterator[Part]:
    meter = _Metered(getattr(part.stream, "read1", part.stream.read), packed)
    stream = io.BufferedReader(meter, _BUFFER)
    start = stream.peek()
    unpacker = next((unpacker for magic, unpacker in _UNPACKERS.items() if start.startswith(magic)), None)
    is_zip = start.startswith((b"PK\x03\x04", b"PK\x05\x06"))
    if (unpacker or is_zip) and layers == _LAYER_LIMIT:
        raise too_large("The packing", _LAYER_LIMIT, "layers")
    if unpacker:
        inner = Part(part.name, unpacker(stream), part.beside)
        yield from _unpack(inner, packed or (lambda: meter.count), layers + 1)
    elif is_zip:
        yield from _unzip(part, packed, layers)
    elif _OTHER_FILE.match(start):
        raise unreadable("Files of this type cannot be read. Use CSV, xlsx, JSON or a feed; plain, gzip, zstd or zip.")
    else:
        yield Part(part.name, stream, part.beside)


def _unzip(part: Part, packed: Callable[[], int] | None, layers: int) -> Iterator[Part]:
    try:
        archive = zipfile.ZipFile(part.stream)
        if "xl/workbook.xml" in archive.namelist():
            size = sum(member.file_size for member in archive.infolist())
            _check_size(size, sum(member.compress_size for member in archive.infolist()))
            if size > DOCUMENT_LIMIT:
                raise too_large("The unpacked workbook", DOCUMENT_LIMIT, "bytes")
            yield Part(part.name, part.stream, part.beside, is_workbook=True)
            return
        members = _members(archive)
        packed_size = sum(member.compress_size for member in members)
        _check_size(sum(member.file_size for member in members), packed() if packed else packed_size)
        for member in members:
            beside = partial(_read_small, archive, dirname(member.filename))
            inner = Part(member.filename, archive.open(member), beside)
            yield from _unpack(inner, packed or partial(int, member.compress_size), layers + 1)
    except ZIP_ERRORS as error:
        raise unreadable(f"The zip file cannot be opened: {error}.") from None


def _members(archive: zipfile.ZipFile) -> list[zipfile.ZipInfo]:
    files = [
        member for member in archive.infolist() if basename(member.filename) and "__MACOSX/" not in member.filename
    ]
    for pattern in (_ACCOUNT_POSTS, _DATA):
        if wanted := [member for member in files if pattern.fullmatch(basename(member.filename))]:
            return wanted
    if len(files) != 1:
        raise unreadable("The zip file holds no CSV, xlsx, JSON or feed file.")
    return files


def _read_small(archive: zipfile.ZipFile, folder: str, name: str) -> bytes:
    path = join(folder, name)
    return archive.open(path).read(_BUFFER) if path in archive.namelist() else b""
