"""CSV and TSV, as spreadsheets save them and as people type them."""

import csv
import io
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice, zip_longest

from punwright.errors import InvalidInput
from punwright.limits import MAX_COLUMNS, MAX_UPLOAD_BYTES
from punwright.readers.rows import Layout, Row, Table, check_width, within_row_limit

_DELIMITERS = ",;\t|"
_ROWS_ABOVE_HEADER = 10
_UNUSED = "\0"

# An over-long cell fails as its own row, not as the whole file.
csv.field_size_limit(MAX_UPLOAD_BYTES)

Record = tuple[int, list[str]]


def read_delimited(text: str, layout: Layout) -> Table:
    if not text.strip():
        return Table([], [], {})
    delimiter, header_line = _find_header(text, layout)
    header = next(cells for line, cells in _records(text, delimiter) if line == header_line)
    # Whoever types `id, text` goes on to type a space after every comma.
    spaced = len(header) > 1 and all(cell.startswith(" ") for cell in header[1:])
    records = (record for record in _records(text, delimiter, spaced) if record[0] > header_line)
    check_width(header)
    columns = _distinct(header)
    rows = within_row_limit(_row(number, cells, columns, delimiter) for number, cells in records)

    # Spreadsheets pad rows with empty cells, under no heading.
    for name, column in zip(header, list(columns), strict=True):
        if not name.strip() and not any(row.cells.get(column) for row in rows):
            columns.remove(column)
            for row in rows:
                row.cells.pop(column, None)
    return Table(columns, rows, layout.require(columns))


def _find_header(text: str, layout: Layout) -> tuple[str, int]:
    """The delimiter and line of the first row that names the wanted columns."""
    openings = {delimiter: _opening(text, delimiter) for delimiter in _DELIMITERS}
    # A title may be called like the text column, but it is narrower than the header.
    matches = [
        (not _fits(cells, opening[place + 1 :]), -_filled(cells), number, delimiter)
        for delimiter, opening in openings.items()
        for place, (number, cells) in enumerate(opening)
        if layout.match([cell.strip() for cell in cells[: MAX_COLUMNS + 1]])
        and _are_titles(opening[:place], number, cells)
    ]
    if matches:
        _, _, number, delimiter = min(matches, key=lambda match: match[:3])
        return delimiter, number

    delimiter = max(openings, key=lambda d: len(openings[d][0][1]) if openings[d] else 0)
    first = next(_records(text, delimiter), None)
    if first is None:
        raise InvalidInput("file: it has no rows")
    number, cells = first
    if len(cells) == 1 and "text" not in layout.named:
        # Taking a first joke for a heading would lose it silently.
        raise InvalidInput(
            f"file: line {number}, {cells[0][:40]!r}, may be a heading or a text. If it is a "
            'heading, name it with the "column" option; if not, add a first line `text`'
        )
    return delimiter, number


def _are_titles(above: list[Record], header_line: int, header: list[str]) -> bool:
    """Otherwise the first row is the header, and a cell below it merely says `text`."""
    is_set_apart = bool(above) and above[-1][0] < header_line - 1
    return is_set_apart or all(_filled(cells) < max(2, _filled(header)) for _, cells in above)


def _filled(cells: list[str]) -> int:
    return sum(bool(cell.strip()) for cell in cells)


def _fits(header: list[str], below: list[Record]) -> bool:
    return sum(len(cells) == len(header) for _, cells in below) * 2 >= len(below) > 0


def _opening(text: str, delimiter: str) -> list[Record]:
    records: list[Record] = []
    # Under the wrong delimiter, quotes look misplaced.
    with suppress(InvalidInput):
        records.extend(islice(_records(text[: 2**20], delimiter), _ROWS_ABOVE_HEADER + 1))
    return records


def _records(text: str, delimiter: str, spaced: bool = False) -> Iterator[Record]:
    """Each row that is not empty, with the line on which it starts."""
    lines = io.StringIO(text, newline="")
    taken: list[str] = []

    def remembered() -> Iterator[str]:
        for line in lines:
            taken.append(line)
            yield line

    number = 1
    reader = csv.reader(remembered(), delimiter=delimiter, strict=True, skipinitialspace=spaced)
    while True:
        try:
            cells = next(reader)
        except StopIteration:
            return
        except csv.Error:
            if len(taken) > 1 or taken[0].count('"') % 2:
                raise InvalidInput(
                    f"file: a quotation mark on line {number} is not closed; inside a quoted "
                    'cell, write " as ""'
                ) from None
            # A typed line such as `"Ouch," said Tom.` opens with speech, not with CSV quoting.
            cells = _split_outside_quotes(taken[0].rstrip("\r\n"), delimiter)
        if _filled(cells):
            yield number, cells
        number += len(taken)
        taken.clear()


def _split_outside_quotes(line: str, delimiter: str) -> list[str]:
    def mark(match: re.Match[str]) -> str:
        return _UNUSED if match[0] == delimiter else match[0]

    return re.sub(rf'"[^"]*"|{re.escape(delimiter)}', mark, line).split(_UNUSED)


def _row(number: int, cells: list[str], columns: list[str], delimiter: str) -> Row:
    width = len(columns)
    if not _filled(cells[width:]):
        return Row(number, dict(zip_longest(columns, cells[:width], fillvalue="")))
    whole = dict(
        zip(columns, [*cells[: width - 1], delimiter.join(cells[width - 1 :])], strict=True)
    )
    if width == 1:
        return Row(number, whole)
    problem = (
        f"it has {len(cells)} cells, and the header has {width}; "
        f"put quotation marks around a text that holds {delimiter!r}"
    )
    return Row(number, whole, problem)


def _distinct(header: list[str]) -> list[str]:
    columns: dict[str, None] = {}
    for place, cell in enumerate(header, 1):
        name = cell.strip() or f"column_{place}"
        while name in columns:
            name = f"{name}_{place}"
        columns[name] = None
    return list(columns)
