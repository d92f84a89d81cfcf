"""Options of the commands that read labelled files."""

from pathlib import Path
from typing import Annotated

import typer

_UNUSUAL = "If the file's own names are unusual"

File = Annotated[Path, typer.Argument(exists=True, dir_okay=False, help="A labelled file.")]
Files = Annotated[list[Path], typer.Argument(exists=True, dir_okay=False, help="Labelled files.")]
Column = Annotated[str | None, typer.Option(rich_help_panel=_UNUSUAL)]
NegativeLabel = Annotated[
    str | None, typer.Option(help="The label that means no pun.", rich_help_panel=_UNUSUAL)
]
LabelFiles = Annotated[
    list[Path] | None,
    typer.Option("--labels", exists=True, dir_okay=False, help="Labels to join by `id`."),
]
