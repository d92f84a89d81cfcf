"""Options that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

from punwright.errors import InvalidInput

_FILES = "For a file"

Only = Annotated[
    str | None, typer.Option(metavar="NAME,NAME", help="Just these services, as in `phonetic`.")
]
Inputs = Annotated[
    list[str] | None,
    typer.Argument(help="Texts, or one file. With neither, or `-`, each line of standard input."),
]
Json = Annotated[bool, typer.Option("--json", help="Print JSON Lines, a line per result.")]
Model = Annotated[str | None, typer.Option(help="A name from `punwright models list`.")]
Out = Annotated[
    Path | None,
    typer.Option(
        "--out",
        "-o",
        dir_okay=False,
        help="A .csv, .tsv, .xlsx, .json or .jsonl to write.",
        rich_help_panel=_FILES,
    ),
]
TextColumn = Annotated[str | None, typer.Option(help="Its text column.", rich_help_panel=_FILES)]
Sheet = Annotated[str | None, typer.Option(help="Its worksheet.", rich_help_panel=_FILES)]
Flagged = Annotated[
    bool, typer.Option("--flagged", help="Just the puns, likeliest first.", rich_help_panel=_FILES)
]
Fields = Annotated[
    list[str] | None,
    typer.Option(
        "--field",
        help="Just these: SOURCE, NAME=SOURCE or NAME:=text with {SOURCE}. May be repeated.",
        rich_help_panel=_FILES,
    ),
]
Labels = Annotated[
    str | None, typer.Option(metavar="YES,NO", help="How to write is_pun.", rich_help_panel=_FILES)
]
Header = Annotated[bool, typer.Option(help="In CSV, TSV and xlsx.", rich_help_panel=_FILES)]


def names_in(names: str | None) -> list[str] | None:
    return None if names is None else names.replace(",", " ").split()


def chosen_services(only: str | None) -> list[str]:
    from punwright.topology import SERVICES

    return list(dict.fromkeys(map(known_service, names_in(only) or SERVICES)))


def known_service(name: str) -> str:
    from punwright.topology import SERVICES

    if name not in SERVICES:
        raise InvalidInput(f"there is no service {name!r}; choose from {', '.join(SERVICES)}")
    return name
