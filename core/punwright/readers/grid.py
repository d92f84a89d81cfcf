"""Rows of cells under a header, whether they come from a CSV file or a worksheet."""

from collections.abc import Iterable, Iterator
from itertools import zip_longest

from punwright.errors import InvalidInput
from punwright.limits import MAX_COLUMNS
from punwright.readers.rows import Layout, Row, Source, check_width

OPENING_ROWS = 11

# A row that is not empty, after its number in the file.
Record = tuple[int, list[str]]
# Lower for a likelier header. It ends in the row's number.
HeaderRank = tuple[bool, int, int]


def likeliest_header(opening: list[Record], layout: Layout) -> HeaderRank | None:
    """A title may be called like the text column, but it is narrower than the header."""
    return min(
        (
            (not _fits(cells, opening[place + 1 :]), -filled(cells), number)
            for place, (number, cells) in enumerate(opening)
            if layout.match([cell.strip() for cell in cells[: MAX_COLUMNS + 1]])
            and _are_titles(opening[:place], number, cells)
        ),
        default=None,
    )


def widest_row(opening: list[Record], layout: Layout) -> int:
    """The number of the row to take for the header, when none has the wanted names."""
    if not opening:
        raise InvalidInput("file: it has no rows")
    number, cells = next((r for r in opening if filled(r[1]) > 1), opening[0])
    if not _fits(cells, [record for record in opening if record[0] > number]):
        number, cells = opening[0]
    if filled(cells) == 1 and "text" not in layout.named:
        # Taking a first joke for a heading would lose it silently.
        raise InvalidInput(
            f"file: line {number}, {max(cells)[:40]!r}, may be a heading or a text. If it is a "
            'heading, name it with the "column" option; if not, add a first line `text`'
        )
    return number


def under_header(header: list[str], records: Iterable[Record], delimiter: str | None) -> Source:
    """Cells past the header get their own columns, unless a `delimiter` may have split a text."""
    check_width(header)
    columns = _distinct(header)
    unnamed = [column for name, column in zip(header, columns, strict=True) if not name.strip()]

    def rows() -> Iterator[Row]:
        for number, cells in records:
            if not filled(cells[len(columns) :]):
                yield Row(number, dict(zip_longest(columns, cells[: len(columns)], fillvalue="")))
            elif delimiter:
                yield _overfull(number, cells, columns, delimiter)
            else:
                check_width(cells)
                wider = _distinct([*header, *[""] * (len(cells) - len(header))])
                yield Row(number, dict(zip(wider, cells, strict=True)))

    return Source(rows(), columns, unnamed)


def filled(cells: list[str]) -> int:
    return sum(map(bool, map(str.strip, cells)))


def _are_titles(above: list[Record], header_line: int, header: list[str]) -> bool:
    """Otherwise the first row is the header, and a cell below it merely says `text`."""
    is_set_apart = bool(above) and above[-1][0] < header_line - 1
    return is_set_apart or all(filled(cells) < max(2, filled(header)) for _, cells in above)


def _fits(header: list[str], below: list[Record]) -> bool:
    return sum(len(cells) == len(header) for _, cells in below) * 2 >= len(below) > 0


def _overfull(number: int, cells: list[str], columns: list[str], delimiter: str) -> Row:
    width = len(columns)
    joined = [*cells[: width - 1], delimiter.join(cells[width - 1 :])]
    problem = (
        f"it has {len(cells)} cells, and the header has {width}; "
        f"put quotation marks around a text that holds {delimiter!r}"
    )
    return Row(number, dict(zip(columns, joined, strict=True)), problem if width > 1 else None)


def _distinct(header: list[str]) -> list[str]:
    columns: dict[str, None] = {}
    for place, cell in enumerate(header, 1):
        name = cell.strip() or f"column_{place}"
        while name in columns:
            name = f"{name}_{place}"
        columns[name] = None
    return list(columns)
