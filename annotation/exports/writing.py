"""Each export as one file, and the dataset as a set of files."""

from collections.abc import Iterable, Iterator
from itertools import chain

from django.http import StreamingHttpResponse
from django.utils.http import content_disposition_header
from django.utils.translation import gettext as _

from annotation.errors import RefusalError
from annotation.exports.dataset.card import Statistics, card
from annotation.exports.dataset.layout import columns_of, dataset_rows
from annotation.exports.dataset.splits import Splits
from annotation.exports.encoding import Chunks, as_csv, as_jsonl, as_parquet, as_zip
from annotation.exports.rows import TABLES
from annotation.exports.scope import Row, Scope

DATASET = "dataset"
EXPORTS = [*TABLES, DATASET]
FORMATS = ["jsonl", "csv", "parquet"]
MEDIA_TYPES = {"jsonl": "application/x-ndjson", "csv": "text/csv; charset=utf-8", "zip": "application/zip"}


def _encode_dataset(scope: Scope, rows: Iterable[Row], file_format: str) -> Chunks:
    if file_format == "parquet":
        return as_parquet(rows, columns_of(scope))
    return as_csv(rows, list(columns_of(scope))) if file_format == "csv" else as_jsonl(rows)


def export(scope: Scope, what: str, file_format: str) -> Chunks:
    """One file. A refusal is raised at once, before the first chunk."""
    if what == DATASET:
        return _encode_dataset(scope, dataset_rows(scope, Splits.of(scope)), file_format)
    if file_format == "parquet" or scope.ids_only or scope.validation_from or scope.test_from:
        raise RefusalError(_("Only the dataset has Parquet files, splits and a form with ids alone."))
    table = TABLES[what]
    return as_csv(table.rows(scope), table.fields) if file_format == "csv" else as_jsonl(table.rows(scope))


def dataset_files(scope: Scope, file_format: str) -> Iterator[tuple[str, Chunks]]:
    """A file for each split that has rows, and then the card, which counts what was written."""
    splits, statistics = Splits.of(scope), Statistics()

    def files() -> Iterator[tuple[str, Chunks]]:
        paths = {}
        for split in splits.NAMES:
            rows = statistics.counting(dataset_rows(scope, splits, split))
            if first := next(rows, None):
                paths[split] = f"data/{split}.{file_format}"
                yield paths[split], _encode_dataset(scope, chain([first], rows), file_format)
        yield "README.md", iter([card(scope, statistics, paths, typed=file_format != "csv").encode()])

    return files()


def download(scope: Scope, what: str, file_format: str) -> StreamingHttpResponse:
    if what == DATASET:
        chunks, extension = as_zip(dataset_files(scope, file_format)), "zip"
    else:
        chunks, extension = export(scope, what, file_format), file_format
    if extension == "csv":
        # Without a byte order mark, Excel reads a downloaded CSV file in the local code page.
        chunks = chain([b"\xef\xbb\xbf"], chunks)
    name = f"{scope.project.slug}-{what}{'-ids' if scope.ids_only else ''}.{extension}"
    headers = {"Content-Disposition": content_disposition_header(True, name)}
    return StreamingHttpResponse(chunks, content_type=MEDIA_TYPES[extension], headers=headers)
