"""A file of any supported kind as a table. Its rows wait on disk, and not in memory."""

import json
import weakref
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path, PurePath
from tempfile import SpooledTemporaryFile
from typing import BinaryIO

from punwright.errors import InvalidInput, TooLarge
from punwright.limits import MAX_JOB_ROWS
from punwright.readers.decoding import as_text, check_line_count
from punwright.readers.delimited import read_delimited
from punwright.readers.records import read_json, read_lines
from punwright.readers.rows import Layout, Row, Source, check_width

_TEXT_READERS = {
    ".csv": read_delimited,
    ".tsv": read_delimited,
    ".json": read_json,
    ".jsonl": read_json,
    ".ndjson": read_json,
    ".txt": read_lines,
}
SUFFIXES = (*_TEXT_READERS, ".xlsx", ".xml")
_PAGE_ROWS = 100


class Table:
    def __init__(self, source: Source, layout: Layout) -> None:
        self._spool = SpooledTemporaryFile(2**20)  # noqa: SIM115
        weakref.finalize(self, self._spool.close)
        self.total = 0
        columns, readable = dict.fromkeys(source.columns), dict.fromkeys(source.columns)
        # Spreadsheets pad rows with empty cells, under no heading.
        self._padding = set(source.unnamed)
        first_problem = None
        if source.columns:
            # Before the rows are read, so that a wrong column is reported at once.
            layout.require([c for c in columns if c not in self._padding] or source.columns)
        while page := list(islice(source.rows, _PAGE_ROWS)):
            for row in page:
                columns.update(row.cells)
                if row.problem:
                    first_problem = first_problem or f"row {row.number}: {row.problem}"
                else:
                    readable.update(row.cells)
                if self._padding:
                    self._padding -= {column for column in self._padding if row.cells[column]}
            self.total += len(page)
            check_width(columns)
            if self.total > MAX_JOB_ROWS:
                raise TooLarge(f"file: it has over {MAX_JOB_ROWS:,} rows; split it")
            self._spool.write(json.dumps(page).encode() + b"\n")
        if not self.total:
            raise InvalidInput("file: it has no rows")
        if not readable:
            raise InvalidInput(f"file: no row can be read; {first_problem or 'all are empty'}")
        self.columns = [column for column in columns if column not in self._padding]
        # The column that holds each field of the layout.
        self.fields = layout.require([column for column in self.columns if column in readable])

    @property
    def rows(self) -> Iterator[Row]:
        self._spool.seek(0)
        for page in self._spool:
            for number, cells, problem in json.loads(page):
                for column in self._padding:
                    del cells[column]
                yield Row(number, cells, problem)


def read_table(path: Path, layout: Layout) -> Table:
    with path.open("rb") as file, open_source(file, path.name, layout, path) as source:
        return Table(source, layout)


def read_upload(file: BinaryIO, filename: str, layout: Layout) -> Table:
    with open_source(file, filename, layout) as source:
        return Table(source, layout)


@contextmanager
def open_source(
    file: BinaryIO, filename: str, layout: Layout, path: Path | None = None
) -> Iterator[Source]:
    suffix = PurePath(filename).suffix.lower() or ".txt"
    if suffix == ".xlsx":
        from punwright.readers.workbook import read_workbook

        yield read_workbook(file, layout)
    elif suffix == ".xml":
        from punwright.readers.semeval import read_semeval

        yield read_semeval(file, path)
    elif suffix in _TEXT_READERS:
        if suffix != ".json":
            check_line_count(file)
        with as_text(file) as text:
            yield _TEXT_READERS[suffix](text, layout)
    else:
        raise InvalidInput(f"file: {suffix} files are not read; save it as {', '.join(SUFFIXES)}")
