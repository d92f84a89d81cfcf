"""Results on standard output: a table for a person, JSON Lines for a program."""

import json
import sys
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from pydantic import BaseModel
from rich.console import Console
from rich.table import Table

from punwright.console import printable

Row = Mapping[str, Any]


def print_json(rows: Iterable[Row]) -> None:
    for row in rows:
        fields = (
            row.model_dump(mode="json", exclude_unset=True) if isinstance(row, BaseModel) else row
        )
        sys.stdout.write(json.dumps(fields) + "\n")


def print_table(rows: Sequence[Row], columns: Mapping[str, str]) -> None:
    """`columns` has a heading for each key. One that no row has is left out."""
    shown = [key for key in columns if any(_cell(row.get(key)) for row in rows)]
    table = Table(box=None, pad_edge=False)
    for key in shown:
        table.add_column(printable(columns[key]), overflow="fold")
    for row in rows:
        table.add_row(*(_cell(row.get(key)) for key in shown))
    # A pipe has no width, and folded lines would defeat grep.
    width = None if sys.stdout.isatty() else 10_000
    Console(markup=False, emoji=False, highlight=False, width=width).print(
        table if rows else "No results."
    )


def show(rows: Sequence[Row], columns: Mapping[str, str], as_json: bool) -> None:
    if as_json:
        print_json(rows)
    else:
        print_table(rows, columns)


def _cell(value: Any) -> str:
    match value:
        case None:
            return ""
        case bool():
            return "yes" if value else "no"
        case float():
            return f"{value:.2f}"
        case list():
            return ", ".join(map(_cell, value))
    return printable(str(value))
