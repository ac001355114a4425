"""Finding the tables in a file, whatever it is packed in and written as."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice

from annotation.files.columns import Columns
from annotation.files.delimited import DELIMITERS, Cells, cells_of_line, cells_of_lines
from annotation.files.json_records import document_records, is_document, is_json_lines, line_records
from annotation.files.packing import Part
from annotation.files.rows import HEAD, BadRowError, Row, Rows, unreadable
from annotation.files.spreadsheet import unguard
from annotation.files.text import ENCODING_ADVICE, Text, undecodable
from annotation.files.workbook import sheets_of

_WIDEST_HEADER = 100_000


class Table:
    """Records keyed by the file's own headings. Those at the start can be looked at before all are read."""

    def __init__(self, name: str, records: Rows, header: Sequence[str] | None = None) -> None:
        head = list(islice(records, HEAD))
        self.name, self.records, self.header = name, chain(head, records), header
        self.first: list[Row] = [record for _line, record in head if isinstance(record, dict)]
        self.headings = list(filter(None, dict.fromkeys(header or chain.from_iterable(self.first))))


def tables_in(part: Part, columns: Columns, encoding: str) -> Iterator[Table]:
    """`columns` only helps to tell the header from a title above it, and a sheet of data from one of notes."""
    return _sheets(part, columns) if part.is_workbook else iter([_text_table(part, columns, encoding)])


def _text_table(part: Part, columns: Columns, encoding: str) -> Table:
    text = Text(part.stream, encoding)
    if not any(line.strip() for line in text.head):
        raise unreadable("The file is empty.")
    opening = next(line for line in text.head if line.strip()).lstrip()
    if is_document(text.head):
        return Table(part.name, document_records(text))
    if not opening.startswith("{"):
        lines = text.lines()
        head = list(islice(lines, len(text.head)))
        splits = ([cells_of_line(line[:_WIDEST_HEADER], mark) for mark in DELIMITERS] for line in head)
        start, way, header = _find_header(splits, columns)
        if columns.missing(header) and ("\0" in opening or undecodable("".join(head))):
            raise unreadable(f"The file cannot be read in this encoding. {ENCODING_ADVICE}")
        if columns.missing(header) and {"[", "{"} & set(map(str.strip, head)):
            raise unreadable("This looks like JSON with other text above it. Remove that text.")
        if not (columns.missing(header) and is_json_lines(head)):
            cells = cells_of_lines(chain(head[start + 1 :], lines), start + 2, DELIMITERS[way], len(header))
            return Table(part.name, _keyed(cells, header), header)
    return Table(part.name, line_records(text.lines()))


def _sheets(part: Part, columns: Columns) -> Iterator[Table]:
    """Every sheet that has the columns, or else the first, so that the user learns what it lacks."""
    unfit, any_fit = None, False
    for name, rows in sheets_of(part.stream):
        head = list(islice(rows, HEAD))
        start, _way, header = _find_header(([cells] for cells in head), columns)
        cells = enumerate(chain(head[start + 1 :], rows), start + 2)
        table = Table(f"{part.name} {name}".strip(), _keyed(cells, header), header)
        if columns.missing(table.headings):
            unfit = unfit or table
        else:
            any_fit = True
            yield table
    if not any_fit:
        if unfit is None:
            raise unreadable("The file is empty.")
        yield unfit


def _find_header(splits: Iterable[list[list[str]]], columns: Columns) -> tuple[int, int, list[str]]:
    """Given each line split in several ways: the header's line, way and cells. A title may stand above it.

    It is the first line that names the fields, or else the first that has several cells.
    """
    best: tuple[tuple[bool, int], int, int, list[str]] | None = None
    for number, ways in enumerate(splits):
        fits = [_fit(cells, columns) for cells in ways]
        complete, named, width = max(fits)
        way, rank = fits.index(max(fits)), (complete, named if complete else width > 1)
        if best is None or rank > best[0]:
            best = rank, number, way, ways[way]
        # One name alone may be a caption, as in "Name: our list".
        if complete and named > 1:
            break
    return best[1:] if best else (0, 0, [])


def _fit(cells: list[str], columns: Columns) -> tuple[bool, int, int]:
    headings = list(filter(None, cells))
    return not columns.missing(headings), len(set(columns.locate(headings).values())), len(headings)


def _keyed(cells_by_line: Cells | Iterable[tuple[int, list[str]]], header: list[str]) -> Rows:
    width = len(header)
    for number, cells in cells_by_line:
        if isinstance(cells, BadRowError):
            yield number, cells
        elif not any(cells) or cells == header or cells == ["```"]:
            continue  # Files that were joined repeat the header, and one pasted from a chat ends in a fence.
        elif any(cells[width:]):
            yield number, BadRowError(f"it has {len(cells)} cells, and the header {width}")
        else:
            joined = "\n" + "\n".join(cells)
            values = map(unguard, cells) if "\n'" in joined else cells
            yield number, undecodable(joined) or dict(zip(header, values, strict=False))
