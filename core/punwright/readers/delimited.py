"""CSV and TSV, as spreadsheets save them and as people type them."""

import csv
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import TextIO

from punwright.errors import InvalidInput
from punwright.limits import MAX_ROW_CHARS
from punwright.readers.decoding import lines
from punwright.readers.grid import (
    OPENING_ROWS,
    Record,
    filled,
    likeliest_header,
    under_header,
    widest_row,
)
from punwright.readers.rows import Layout, Source

_DELIMITERS = ",;\t|"
_UNUSED = "\0"

csv.field_size_limit(MAX_ROW_CHARS)


def read_delimited(text: TextIO, layout: Layout) -> Source:
    delimiter, header_line = _find_header(text, layout)
    header = next(cells for line, cells in _records(lines(text), delimiter) if line == header_line)
    # Whoever types `id, text` goes on to type a space after every comma.
    spaced = len(header) > 1 and all(cell.startswith(" ") for cell in header[1:])
    records = _records(lines(text), delimiter, spaced)
    return under_header(header, (r for r in records if r[0] > header_line), delimiter)


def _find_header(text: TextIO, layout: Layout) -> tuple[str, int]:
    """The delimiter and line of the first row that names the wanted columns."""
    openings = {delimiter: _opening(text, delimiter) for delimiter in _DELIMITERS}
    ranks = {d: rank for d, rows in openings.items() if (rank := likeliest_header(rows, layout))}
    if ranks:
        delimiter = min(ranks, key=ranks.__getitem__)
        return delimiter, ranks[delimiter][-1]
    delimiter = max(openings, key=lambda d: sum(len(cells) > 1 for _, cells in openings[d]))
    # An opening that is empty for a fault of quoting raises it here.
    opening = openings[delimiter] or list(islice(_records(lines(text), delimiter), 1))
    return delimiter, widest_row(opening, layout)


def _opening(text: TextIO, delimiter: str) -> list[Record]:
    records: list[Record] = []
    # Under the wrong delimiter, quotes look misplaced.
    with suppress(InvalidInput):
        records.extend(islice(_records(lines(text), delimiter), OPENING_ROWS))
    return records


def _records(source: Iterator[str], delimiter: str, spaced: bool = False) -> Iterator[Record]:
    """Each row that is not empty, with the line on which it starts."""
    taken: list[str] = []

    def remembered() -> Iterator[str]:
        for line in source:
            taken.append(line)
            yield line

    number = 1
    rows = csv.reader(remembered(), delimiter=delimiter, strict=True, skipinitialspace=spaced)
    while True:
        try:
            cells = next(rows)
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
        if filled(cells):
            yield number, cells
        number += len(taken)
        taken.clear()


def _split_outside_quotes(line: str, delimiter: str) -> list[str]:
    def mark(match: re.Match[str]) -> str:
        return _UNUSED if match[0] == delimiter else match[0]

    return re.sub(rf'"[^"]*"|{re.escape(delimiter)}', mark, line).split(_UNUSED)
