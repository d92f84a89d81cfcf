"""`punwright augment`."""

from pathlib import Path
from typing import Annotated

import typer
from pydantic import ValidationError

from punwright.cli.session import run_file
from punwright.console import say
from punwright.errors import InvalidInput
from punwright.pipelines.augment import services_for
from punwright.schemas.augment import AugmentJobOptions

Names = Annotated[str | None, typer.Option(metavar="NAME,NAME")]
Column = Annotated[str | None, typer.Option(rich_help_panel="If the file's own names are unusual")]


def augment(
    file: Annotated[Path, typer.Argument(exists=True, dir_okay=False, help="A file of texts.")],
    out: Annotated[
        Path | None,
        typer.Option(
            "--out", "-o", dir_okay=False, help="A .csv, .xlsx, .json or .jsonl to write."
        ),
    ] = None,
    preset: Annotated[str | None, typer.Option(metavar="paper")] = None,
    strategies: Names = None,
    filters: Names = None,
    n: Annotated[int | None, typer.Option("-n", help="Variants to try, per strategy.")] = None,
    seed: int | None = None,
    protect: Annotated[list[str] | None, typer.Option(help="A word or phrase to keep.")] = None,
    column: Column = None,
    label_column: Column = None,
    pun_word_column: Column = None,
    negative_label: Column = None,
) -> None:
    """Follow each row of a file with variants that keep its joke. Starts a stack if none runs."""
    given = {
        "preset": preset,
        "strategies": _names(strategies),
        "filters": _names(filters),
        "n": n,
        "seed": seed,
        "protect": protect,
        "negative_label": negative_label,
    }
    try:
        options = AugmentJobOptions.model_validate(
            {k: v for k, v in given.items() if v is not None}
        )
    except ValidationError as error:
        raise InvalidInput(
            "; ".join(f"{e['loc'][0]}: {e['msg']}" for e in error.errors())
        ) from None
    columns = {"column": column, "label_column": label_column, "pun_word_column": pun_word_column}
    job = run_file(file, out, "augment", options.model_dump() | columns, services_for(options))
    for strategy, counts in job.counts.items():
        rejected = "".join(
            f", {count:,} rejected by {name}" for name, count in counts.items() if name != "kept"
        )
        say(f"  {strategy}: {counts.get('kept', 0):,} kept{rejected}")


def _names(names: str | None) -> list[str] | None:
    return None if names is None else names.replace(",", " ").split()
