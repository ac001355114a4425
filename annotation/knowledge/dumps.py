"""Wikipedia's and DBpedia's line formats, as the rows that a table would give."""

import re
from collections.abc import Callable, Iterator
from datetime import UTC, datetime, timedelta
from urllib.parse import unquote

from annotation.files.rows import BadRowError, Row, Rows, unreadable
from annotation.files.text import undecodable

TITLES, REDIRECTS, TRIPLES, VIEWS = FORMATS = ("titles", "redirects", "triples", "views")

_TITLE_HEADERS = ("page_title", "page_namespace\tpage_title")
_TRIPLE = re.compile(r'<([^>]*)>\s+<([^>]*)>\s+(?:<([^>]*)>|"((?:[^"\\]|\\.)*)"\S*)\s*(?:<[^>]*>\s*)?\.')
_ESCAPE = re.compile(r"\\(?:u([0-9A-Fa-f]{4})|U(000[0-9A-Fa-f]{5})|(.))")
# DBpedia describes a career station or an office with a resource such as Name__1, which has no page.
_NO_ARTICLE = re.compile(r"^(?:Category|File|Template):|__\d+$")
_VIEW_LINE = re.compile(r"(\S+) (\S+) (\d+) \d+")
_HOUR_IN_NAME = re.compile(r"\d{8}-\d\d")
_SQL_DUMP = ("-- MySQL dump", "-- MariaDB dump", "/*M!")


def recognise(start: bytes) -> str:
    """The format of a file that begins so, or "" for a table."""
    text = start.decode(errors="replace").removeprefix("\ufeff")
    if text.startswith(_SQL_DUMP):
        raise unreadable("An SQL dump cannot be read. Use a list of titles, or of redirects and their targets.")
    # The last line may be cut off.
    lines = [line for line in text.splitlines()[: None if text.endswith("\n") else -1] if line.strip()]
    lines = [line for line in lines or text.splitlines() if not line.startswith("#")]
    if not lines or lines[0].lstrip().startswith(("{", "[")):
        return ""
    if lines[0] in _TITLE_HEADERS:
        return TITLES
    if lines[0].startswith("<http") or text.startswith("# started"):
        return TRIPLES
    if all(map(_VIEW_LINE.fullmatch, lines)):
        return VIEWS
    # Without a header, only titles as Wikipedia writes them are safe to tell from a table.
    as_wikipedia = not any(" " in line or "a" <= line[0] <= "z" for line in lines)
    if as_wikipedia and any("_" in line for line in lines[1:]) and not all("," in line for line in lines):
        widths = {line.count("\t") for line in lines}
        return TITLES if widths == {0} else REDIRECTS if widths == {1} else ""
    return ""


def _each_line(lines: Iterator[str], read: Callable[[str], Row | BadRowError | None]) -> Rows:
    for number, line in enumerate(lines, 1):
        if (text := line.rstrip()) and (row := undecodable(text) or read(text)):
            yield number, row


def title_rows(lines: Iterator[str]) -> Rows:
    def read(line: str) -> Row | BadRowError | None:
        if line in _TITLE_HEADERS:
            return None
        namespace, tab, title = line.rpartition("\t")
        if tab and not namespace.isdigit():
            return BadRowError("it has more than a title")
        return {"title": title} if namespace in ("", "0") else None

    return _each_line(lines, read)


def redirect_rows(lines: Iterator[str]) -> Rows:
    def read(line: str) -> Row | BadRowError:
        if line.count("\t") != 1:
            return BadRowError("it must be a redirect, a tab and its target")
        return dict(zip(("from", "to"), line.split("\t"), strict=True))

    return _each_line(lines, read)


def _unescape(text: str) -> str:
    def character(escape: re.Match[str]) -> str:
        return chr(int(escape[1] or escape[2], 16)) if escape[3] is None else " " if escape[3] in "nrt" else escape[3]

    # Older dumps write a character beyond the first plane as two surrogates.
    return _ESCAPE.sub(character, text).encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def _resource(iri: str) -> str:
    title = iri.partition("/resource/")[2]
    return unquote(_unescape(title) if "\\" in title else title)


def _triple(line: str) -> Row | BadRowError | None:
    if line.startswith("#"):
        return None
    triple = _TRIPLE.fullmatch(line)
    if triple is None:
        return BadRowError("it is not a line of N-Triples")
    title, predicate, target = _resource(triple[1]), re.split("[#/]", triple[2])[-1], triple[3] or ""
    if not title:
        return BadRowError("its subject is not a DBpedia resource")
    if _NO_ARTICLE.search(title):
        return None
    match predicate:
        case "type":
            return {"title": title, "type": target.partition("dbpedia.org/ontology/")[2]}
        case "wikiPageRedirects":
            return {"from": title, "to": _resource(target)}
        case "wikiPageDisambiguates":
            return {"title": title, "disambiguation": True}
        case "comment" | "abstract":
            return {"title": title, "description": _unescape(triple[4] or "")}
    return {"title": title}


def triple_rows(lines: Iterator[str]) -> Rows:
    return _each_line(lines, _triple)


def hour_of(file_name: str) -> datetime:
    """Wikimedia names a file of page views for the end of its hour."""
    try:
        return datetime.strptime(_HOUR_IN_NAME.findall(file_name)[0], "%Y%m%d-%H").replace(tzinfo=UTC)
    except (IndexError, ValueError):
        raise unreadable("The file's name must give its hour, as in pageviews-20230701-120000.gz.") from None


def view_rows(lines: Iterator[str], until: datetime, language: str) -> Rows:
    """Those of one Wikipedia. The dumps hold whatever was requested, so a garbled line is no error."""
    sites, time = (language, f"{language}.m"), (until - timedelta(hours=1)).isoformat()
    for number, line in enumerate(lines, 1):
        if line.startswith(sites[0]) and (found := _VIEW_LINE.fullmatch(line.rstrip())) and found[1] in sites:
            title = unquote(found[2])
            if len(title) < 256 and title.strip("_ ") and title.isprintable():
                yield number, {"site": found[1], "title": title, "time": time, "views": found[3]}
