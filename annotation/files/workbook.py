"""The cells of an xlsx workbook, as the text that a CSV file would hold."""

import io
import re
import zipfile
from collections.abc import Iterator
from typing import IO, Any

from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from annotation.files.packing import ZIP_ERRORS
from annotation.files.rows import CELL_LIMIT, too_large, unreadable

_LAST_CELL = re.compile(rb'<dimension ref="\w+:([A-Z]{1,3})(\d{1,7})"')
# A spreadsheet keeps 15 digits.
_EXACT = 10**15


def _text(cell: Any) -> str:
    if isinstance(cell, float):
        return f"{cell:.14E}" if abs(cell) >= _EXACT else str(int(cell) if cell.is_integer() else cell)
    return str(cell).strip()


def _check_extent(archive: zipfile.ZipFile) -> None:
    """A sheet is held as a full grid, so one stray cell in a far corner would take all memory."""
    for name in archive.namelist():
        if name.startswith("xl/worksheets/") and (last := _LAST_CELL.search(archive.open(name).read(4096))):
            width = sum((letter - 64) * 26**place for place, letter in enumerate(reversed(last[1])))
            if width * int(last[2]) > CELL_LIMIT:
                raise too_large(f"A sheet that reaches cell {last[1].decode()}{int(last[2])}", CELL_LIMIT, "cells")


def sheets_of(stream: IO[bytes]) -> Iterator[tuple[str, Iterator[list[str]]]]:
    """Each visible sheet's name and rows."""
    stream.seek(0)
    content = io.BytesIO(stream.read())
    try:
        _check_extent(zipfile.ZipFile(content))
        content.seek(0)
        workbook = CalamineWorkbook.from_filelike(content)
        for about in workbook.sheets_metadata:
            if about.typ == SheetTypeEnum.WorkSheet and about.visible == SheetVisibleEnum.Visible:
                sheet = workbook.get_sheet_by_name(about.name, load_merged_cells=False)
                if sheet.height:
                    yield about.name, (list(map(_text, row)) for row in sheet.iter_rows())
    except (CalamineError, *ZIP_ERRORS) as error:
        raise unreadable(f"The workbook cannot be read: {error}.") from None
