"""Rows, and finding the columns that a caller needs among theirs."""

import re
from collections.abc import Iterator, Mapping, Sequence, Sized
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from punwright.errors import InvalidInput, TooLarge
from punwright.limits import MAX_COLUMNS

# Columns that a file need not have, each by the names that it goes by.
COLUMN_NAMES = {
    "id": ("id",),
    "label": ("label", "is_pun", "wordplay"),
    "pun_word": ("pun_word", "w_p", "location"),
}
_ALSO_CALLED = {
    "text": [
        f"{name}{ending}"
        for name in ("text", "sentence", "joke", "headline", "slogan", "tagline", "message")
        for ending in ("", "s")
    ],
}


class Row(NamedTuple):
    # The row's line in the file, or its place in a JSON array.
    number: int
    cells: dict[str, Any]
    problem: str | None = None


@dataclass(frozen=True)
class Layout:
    """The fields that a caller needs: any one of `choices`, the first that the file has."""

    choices: Sequence[Sequence[str]] = (("text",),)
    # Columns that the user named, by field.
    named: Mapping[str, str] = field(default_factory=dict)
    optional: Sequence[str] = ()
    # Of a workbook.
    sheet: str | None = None

    def match(self, columns: Sequence[str]) -> dict[str, str] | None:
        """The column for each field of the first choice that fits."""
        for fields in self.choices:
            found = {name: self._column_for(name, columns) for name in fields}
            if set(self.named) <= {*fields, *self.optional} and all(found.values()):
                return {name: column for name, column in found.items() if column}
        return None

    def require(self, columns: Sequence[str]) -> dict[str, str]:
        fields = self._required(columns)
        for name in self.optional:
            names = [self.named[name]] if name in self.named else COLUMN_NAMES[name]
            if column := find_column(columns, *names):
                fields[name] = column
            elif name in self.named:
                raise InvalidInput(f"file: it has no column {self.named[name]!r} for the {name}")
        return fields

    def _required(self, columns: Sequence[str]) -> dict[str, str]:
        if found := self.match(columns):
            return found
        takes_text = any(tuple(fields) == ("text",) for fields in self.choices)
        if takes_text and len(columns) == 1 and "text" not in self.named:
            return {"text": columns[0]}
        choices = [[self.named["text"]]] if "text" in self.named else self.choices
        wanted = ", or ".join(" and ".join(map(repr, fields)) for fields in choices)
        shown = ", ".join(repr(column[:40]) for column in columns[:30])
        hint = '; name the text column with the "column" option' if takes_text else ""
        raise InvalidInput(f"file: needs a column called {wanted}, but has {shown}{hint}")

    def _column_for(self, name: str, columns: Sequence[str]) -> str | None:
        if name in self.named:
            return find_column(columns, self.named[name])
        if column := find_column(columns, name):
            return column
        others = {find_column(columns, other) for other in _ALSO_CALLED.get(name, ())} - {None}
        return others.pop() if len(others) == 1 else None


def find_column(columns: Sequence[str], *names: str) -> str | None:
    """The first of `names` that is a column, whatever its case or separators."""
    for name in names:
        if name in columns:
            return name
        for column in columns:
            if _loose(column) == _loose(name):
                return column
    return None


def _loose(name: str) -> str:
    return re.sub(r"[\s_-]+", "", name).casefold()


@dataclass(frozen=True)
class Source:
    """A file's rows as they are read, and what its header says if it has one."""

    rows: Iterator[Row]
    columns: Sequence[str] = ()
    # Columns whose heading is blank.
    unnamed: Sequence[str] = ()


def check_width(columns: Sized) -> None:
    if len(columns) > MAX_COLUMNS:
        raise TooLarge(f"file: it has over {MAX_COLUMNS:,} columns")
