"""`punwright analyze`."""

import re
from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer

from punwright.cli.session import connected, run_file
from punwright.errors import InvalidInput
from punwright.schemas.analyze import AnalyzeResult
from punwright.schemas.common import ItemError

_SERVICES = ("classify", "funniness", "phonetic")
_FILE_NAME = re.compile(r"\.(csv|tsv|json|jsonl|ndjson|txt|xlsx|xml)$", re.IGNORECASE)


def analyze(
    file_or_text: Annotated[
        str, typer.Argument(help="A text, or a CSV, TSV, JSON, JSON Lines or text file.")
    ],
    out: Annotated[
        Path | None,
        typer.Option(
            "--out",
            "-o",
            dir_okay=False,
            help="For a file: a .csv, .xlsx, .json or .jsonl to write.",
        ),
    ] = None,
    column: Annotated[str | None, typer.Option(help="For a file: its text column.")] = None,
    json: Annotated[bool, typer.Option("--json", help="For a text: print JSON.")] = False,
) -> None:
    """Detect, locate, explain and score puns. Starts a stack if none is running."""
    if path := as_file(file_or_text):
        run_file(path, out, "analyze", {"column": column}, _SERVICES)
        return
    if out or column:
        raise InvalidInput(f"--out and --column need a file, and {file_or_text!r} is not one")

    with connected(_SERVICES) as client:
        (result,) = client.analyze([file_or_text]).results
    if isinstance(result, ItemError):
        raise InvalidInput(result.error.message)
    typer.echo(result.model_dump_json() if json else _describe(result))


def as_file(argument: str) -> Path | None:
    # A long text is too long to be a file's name.
    with suppress(OSError):
        if Path(argument).is_file():
            return Path(argument)
    if _FILE_NAME.search(argument):
        raise InvalidInput(f"there is no file {argument!r}")
    return None


def _describe(result: AnalyzeResult) -> str:
    candidate = result.candidate
    lines = {"Pun": f"{'yes' if result.is_pun else 'no'} (probability {result.probability:.2f})"}
    if result.is_pun:
        plays_on = f', on "{candidate.target}"' if candidate.kind == "heterographic" else ""
        lines["Word"] = f"{candidate.word} ({candidate.kind}{plays_on})"
        lines |= {f"Sense {n}": sense.gloss for n, sense in enumerate(candidate.senses or [], 1)}
        lines["Sounds like"] = ", ".join(each.word for each in result.sounds_like)
    lines["Funniness"] = f"{result.funniness:.2f} of 3"
    return "\n".join(f"{label:<13}{value}" for label, value in lines.items() if value)
