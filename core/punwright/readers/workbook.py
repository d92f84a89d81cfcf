"""Excel workbooks. Cells become the text that a CSV export of them would hold."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, time
from itertools import islice
from typing import Any, BinaryIO
from zipfile import ZipFile

import openpyxl

from punwright.errors import InvalidInput, PunwrightError, TooLarge
from punwright.limits import MAX_UNPACKED_BYTES
from punwright.readers.grid import (
    OPENING_ROWS,
    Record,
    filled,
    likeliest_header,
    under_header,
    widest_row,
)
from punwright.readers.rows import Layout, Source, find_column

_LAST_ROW = 2**20

warnings.filterwarnings("ignore", module="openpyxl")


def read_workbook(file: BinaryIO, layout: Layout) -> Source:
    with _as_workbook():
        if sum(member.file_size for member in ZipFile(file).infolist()) > MAX_UNPACKED_BYTES:
            raise TooLarge(f"file: unpacked, it is over {MAX_UNPACKED_BYTES // 2**20} MiB")
        book = openpyxl.load_workbook(file, read_only=True, data_only=True, keep_links=False)
    sheets = {sheet.title: sheet for sheet in book.worksheets if sheet.sheet_state == "visible"}
    names = list(sheets)
    if layout.sheet:
        if not (name := find_column(names, layout.sheet)):
            raise InvalidInput(f"file: it has no sheet {layout.sheet!r}, only {_listed(names)}")
        names = [name]
    openings = {name: list(islice(_records(sheets[name]), OPENING_ROWS)) for name in names}
    ranks = {n: rank for n, rows in openings.items() if (rank := likeliest_header(rows, layout))}
    if len(ranks) > 1:
        raise InvalidInput(f'file: {_listed([*ranks])} all fit; name one with the "sheet" option')
    name = next(iter(ranks or filter(openings.get, names)), "")
    number = ranks[name][-1] if ranks else widest_row(openings.get(name, []), layout)
    below = (record for record in _records(sheets[name]) if record[0] > number)
    return under_header(dict(openings[name])[number], below, None)


def _records(sheet: Any) -> Iterator[Record]:
    # Some writers state a wrong size, and rows beyond it would be lost.
    sheet.reset_dimensions()
    with _as_workbook():
        for number, values in enumerate(islice(sheet.iter_rows(values_only=True), _LAST_ROW), 1):
            cells = list(map(_as_text, values))
            while cells and not cells[-1]:
                cells.pop()
            if filled(cells):
                yield number, cells


def _as_text(value: Any) -> str:
    match value:
        case None:
            return ""
        case bool():
            return str(value).upper()
        case float():
            return f"{value:.15g}"
        case datetime() if value.time() == time():
            return str(value.date())
    return str(value)


@contextmanager
def _as_workbook() -> Iterator[None]:
    try:
        yield
    except PunwrightError:
        raise
    except Exception as error:
        # openpyxl lets through whatever its zip and XML parsers raise.
        raise InvalidInput(
            f"file: it is damaged, encrypted or no xlsx workbook ({type(error).__name__})"
        ) from None


def _listed(names: list[str]) -> str:
    return ", ".join(map(repr, names[:30]))
