"""JSON, JSON Lines and plain text."""

import io
from collections.abc import Iterable, Iterator
from typing import Any

from pydantic_core import from_json

from punwright.errors import InvalidInput
from punwright.readers.rows import Layout, Row, Table, check_width, within_row_limit


def read_lines(text: str, layout: Layout) -> Table:
    return _table((Row(number, {"text": line}) for number, line in _lines(text)), layout)


def read_json_lines(text: str, layout: Layout) -> Table:
    def rows() -> Iterator[Row]:
        for number, line in _lines(text):
            try:
                yield _row(number, _parse(line))
            except ValueError as error:
                yield Row(number, {"line": line}, f"it is not valid JSON ({error})")

    return read_json(text, layout) if text.lstrip().startswith("[") else _table(rows(), layout)


def read_json(text: str, layout: Layout) -> Table:
    if not text.lstrip().startswith("["):
        return read_json_lines(text, layout)
    try:
        values = _parse(text)
    except ValueError as error:
        raise InvalidInput(f"file: it is not valid JSON ({error})") from None
    return _table((_row(number, value) for number, value in enumerate(values, 1)), layout)


def _parse(document: str) -> Any:
    # Unlike the standard parser, this one bounds nesting and refuses half a surrogate pair.
    return from_json(document)


def _lines(text: str) -> Iterator[tuple[int, str]]:
    for number, line in enumerate(io.StringIO(text, newline=None), 1):
        if line.strip():
            yield number, line.removesuffix("\n")


def _row(number: int, value: Any) -> Row:
    if isinstance(value, dict):
        return Row(number, value)
    if isinstance(value, str):
        return Row(number, {"text": value})
    return Row(number, {"line": value}, "it is neither an object nor a string")


def _table(source: Iterable[Row], layout: Layout) -> Table:
    rows = within_row_limit(source)
    if not rows:
        return Table([], [], {})
    if all(row.problem for row in rows):
        raise InvalidInput(f"file: no row can be read; row {rows[0].number}: {rows[0].problem}")
    columns = _columns(rows)
    check_width(columns)
    return Table(columns, rows, layout.require(_columns(r for r in rows if not r.problem)))


def _columns(rows: Iterable[Row]) -> list[str]:
    return list(dict.fromkeys(column for row in rows for column in row.cells))
