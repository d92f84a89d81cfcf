"""A job's results in each format, as a stream."""

import csv
import io
import json
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import chain
from tempfile import TemporaryFile
from typing import Any

import xlsxwriter
from pydantic_core import to_json

from punwright.jobs.selection import Selection
from punwright.schemas.jobs import ResultFormat

_BLOCK = 2**16
_XLSX_ROWS = 2**20
_FORMULA = re.compile(r"[\t\r]|\s*[=+\-@]")
_NUMBER = re.compile(r"[+-]?\d*\.?\d+(?:[eE][+-]?\d+)?")


@dataclass(frozen=True)
class Format:
    media_type: str
    write: Callable[[Selection], Iterator[bytes]]


def _json_rows(output: Selection) -> Iterator[bytes]:
    return (to_json(record, inf_nan_mode="null") for record in output.records())


def _jsonl(output: Selection) -> Iterator[bytes]:
    return _in_blocks(row + b"\n" for row in _json_rows(output))


def _json(output: Selection) -> Iterator[bytes]:
    rows = ((b",\n" if place else b"") + row for place, row in enumerate(_json_rows(output)))
    return _in_blocks(chain([b"["], rows, [b"]\n"]))


def _delimited(output: Selection, delimiter: str, opening: str) -> Iterator[bytes]:
    buffer = io.StringIO()
    buffer.write(opening)
    writer = csv.writer(buffer, delimiter=delimiter)
    for row in output.table():
        writer.writerow(_inert(_cell(value)) for value in row)
        if buffer.tell() > _BLOCK:
            yield buffer.getvalue().encode()
            buffer.seek(0)
            buffer.truncate()
    yield buffer.getvalue().encode()


def _xlsx(output: Selection) -> Iterator[bytes]:
    with TemporaryFile() as file:
        options = {"constant_memory": True, "nan_inf_to_errors": True, "use_zip64": True}
        with xlsxwriter.Workbook(file, options) as book:
            sheet, number = book.add_worksheet(), 0
            for row in output.table():
                if number == _XLSX_ROWS:
                    sheet, number = book.add_worksheet(), 1
                    _write_row(sheet, 0, output.header)
                _write_row(sheet, number, row)
                number += 1
        file.seek(0)
        while block := file.read(_BLOCK):
            yield block


def _write_row(sheet: Any, number: int, row: list[Any]) -> None:
    for column, value in enumerate(map(_cell, row)):
        # `write` would turn text that looks like a formula or a link into one.
        (sheet.write_string if isinstance(value, str) else sheet.write)(number, column, value)


def _cell(value: Any) -> Any:
    if isinstance(value, list | dict):
        return json.dumps(value, ensure_ascii=False) if value else None
    return value


def _inert(value: Any) -> Any:
    """A leading apostrophe makes a spreadsheet show a would-be formula as text."""
    if isinstance(value, str) and _FORMULA.match(value) and not _NUMBER.fullmatch(value):
        return f"'{value}"
    return value


def _in_blocks(pieces: Iterable[bytes]) -> Iterator[bytes]:
    block = bytearray()
    for piece in pieces:
        block += piece
        if len(block) > _BLOCK:
            yield bytes(block)
            block.clear()
    yield bytes(block)


FORMATS: dict[ResultFormat, Format] = {
    "jsonl": Format("application/x-ndjson", _jsonl),
    "json": Format("application/json", _json),
    # Without the byte-order mark, Excel misreads anything beyond ASCII. TSV is for programs.
    "csv": Format("text/csv; charset=utf-8", lambda rows: _delimited(rows, ",", "\ufeff")),
    "tsv": Format("text/tab-separated-values", lambda rows: _delimited(rows, "\t", "")),
    "xlsx": Format("application/vnd.openxmlformats-officedocument.spreadsheetml.sheet", _xlsx),
}
