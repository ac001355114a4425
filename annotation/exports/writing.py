from collections.abc import Iterator
from itertools import chain

import orjson
from django.http import StreamingHttpResponse
from django.utils.http import content_disposition_header

from annotation.corpus.bulk import batches
from annotation.exports.rows import EXPORTS, FIELDS, Scope
from annotation.files.spreadsheet import csv_lines

FORMATS = {"jsonl": "application/x-ndjson", "csv": "text/csv; charset=utf-8"}
_ROWS_PER_CHUNK = 500


def export(scope: Scope, what: str, file_format: str) -> Iterator[bytes]:
    rows = EXPORTS[what](scope)
    if file_format == "jsonl":
        lines = (orjson.dumps(row, option=orjson.OPT_APPEND_NEWLINE) for row in rows)
    else:
        fields = FIELDS[what]
        lines = (line.encode() for line in csv_lines(chain([fields], ([row[name] for name in fields] for row in rows))))
    return (b"".join(chunk) for chunk in batches(lines, _ROWS_PER_CHUNK))


def download(scope: Scope, what: str, file_format: str) -> StreamingHttpResponse:
    chunks = export(scope, what, file_format)
    if file_format == "csv":
        # Without a byte order mark, Excel reads a downloaded CSV file in the local code page.
        chunks = chain([b"\xef\xbb\xbf"], chunks)
    disposition = content_disposition_header(True, f"{scope.project.slug}-{what}.{file_format}")
    return StreamingHttpResponse(
        chunks, content_type=FORMATS[file_format], headers={"Content-Disposition": disposition}
    )
