"""The objects of a JSON Lines file, or of a JSON document, with their lines."""

import json
import re
from collections.abc import Iterable, Sequence
from typing import Any

import orjson

from annotation.files.rows import DOCUMENT_LIMIT, BadRowError, Row, Rows, too_large, unreadable
from annotation.files.text import Text, undecodable

_CHUNK = 2**22
# orjson refuses what collectors really write: half an emoji in a cut-off post, and NaN for a missing value.
_LENIENT = json.JSONDecoder(parse_constant=lambda name: None, strict=False)
_TOO_DEEP = "it is nested too deeply; the limit is about 1,000 levels"
_SCRIPT = re.compile(r"\s*window\.YTD\.(\w+)\.part\d+\s*=")
_ARRAY = re.compile(r"(?:```\w*)?\s*\[\s*[{\]]")
_GAP = re.compile(r"(?:[\s,;\ufeff]+|```\w*)*+")


def is_json_lines(head: Sequence[str]) -> bool:
    """Some line is a whole object. Those before it may be cut off or be no JSON at all."""
    lines = [line.strip() for line in head if line.strip()]
    opens_document = lines[0].endswith(("[", "{", ",")) and lines[0].startswith(("[", "{"))
    return not opens_document and any(line.startswith("{") and line.endswith("}") for line in lines)


def is_document(head: Sequence[str]) -> bool:
    start = "".join(line[:1000] for line in head).lstrip()
    return bool(_SCRIPT.match(start) or _ARRAY.match(start)) or (start.startswith("{") and not is_json_lines(head))


def _record(value: Any) -> Row | BadRowError:
    return value if isinstance(value, dict | BadRowError) else BadRowError("it is not a JSON object")


def line_records(lines: Iterable[str]) -> Rows:
    for number, line in enumerate(lines, 1):
        if not line or line.isspace():
            continue
        try:
            value = orjson.loads(line)
        except orjson.JSONDecodeError:
            value = undecodable(line) or _leniently(line)
        yield number, value if type(value) is dict else _record(value)


def _leniently(line: str) -> Any:
    try:
        return _LENIENT.decode(line.rstrip().removesuffix(","))
    except RecursionError:
        return BadRowError(_TOO_DEEP)
    except ValueError as error:
        return BadRowError(f"it is not valid JSON ({_cause(error)})")


def _cause(error: ValueError) -> str:
    return getattr(error, "msg", "a number is too long").removesuffix(" starting at")


def document_records(text: Text) -> Rows:
    """The elements of arrays, and objects outside any, one at a time: an array may be of any size."""
    buffer = "".join(text.head)
    place, line, in_array, ended = _after_script(buffer), 1, False, False
    counted = 0
    while True:
        place = _GAP.match(buffer, place).end()  # type: ignore[union-attr]
        line, counted = line + buffer.count("\n", counted, place), place
        if buffer[place : place + 1] == ("]" if in_array else "["):
            place, in_array = place + 1, not in_array
            continue
        if ended and place == len(buffer) and not in_array:
            return
        try:
            value, end = _LENIENT.raw_decode(buffer, place)
        except RecursionError:
            raise unreadable(f"The JSON at line {line} cannot be read: {_TOO_DEEP}.") from None
        except ValueError as error:
            if ended:
                line += buffer.count("\n", place, getattr(error, "pos", place))
                yield line, BadRowError(f"it is not valid JSON ({_cause(error)}), so nothing after it was read")
                return
            # The value may only be incomplete. Reading as much again keeps the retries few.
            size = len(buffer) - place
            if size > DOCUMENT_LIMIT:
                raise too_large(f"The JSON value at line {line}", DOCUMENT_LIMIT, "characters") from None
            more = text.read(min(max(_CHUNK, 3 * size), DOCUMENT_LIMIT + 1 - size))
            buffer, place, counted, ended = buffer[place:] + more, 0, 0, not more
        else:
            yield line, undecodable(buffer[place:end]) or _record(value)
            place = end


def _after_script(start: str) -> int:
    """An X archive's files are scripts that assign one array."""
    script = _SCRIPT.match(start)
    if script and script[1] not in ("tweet", "tweets", "account"):
        raise unreadable("This part of an X archive holds no public posts. Import tweets.js, or the whole zip.")
    return script.end() if script else 0
