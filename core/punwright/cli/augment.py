"""`punwright augment` and `punwright filter`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from punwright.cli.labelled import Column, NegativeLabel
from punwright.cli.options import Inputs, Json, Model, Out, Sheet, TextColumn, names_in
from punwright.cli.texts import report
from punwright.errors import InvalidInput

Names = Annotated[str | None, typer.Option(metavar="NAME,NAME")]


def augment(
    inputs: Inputs = None,
    preset: Annotated[str | None, typer.Option(metavar="paper")] = None,
    strategies: Names = None,
    filters: Names = None,
    n: Annotated[int | None, typer.Option("-n", help="Variants to try, per strategy.")] = None,
    seed: int | None = None,
    protect: Annotated[list[str] | None, typer.Option(help="A word or phrase to keep.")] = None,
    json: Json = False,
    out: Out = None,
    column: TextColumn = None,
    sheet: Sheet = None,
    label_column: Column = None,
    pun_word_column: Column = None,
    negative_label: NegativeLabel = None,
) -> None:
    """Follow each text, or each row of a file, with variants that keep its joke."""
    from punwright.cli.output import print_table
    from punwright.cli.session import connected, file_or_texts, run_file
    from punwright.client.steps import checked
    from punwright.console import say
    from punwright.pipelines.augment import services_for
    from punwright.schemas.augment import AugmentOptions

    for_a_file = {
        "column": column,
        "sheet": sheet,
        "label_column": label_column,
        "pun_word_column": pun_word_column,
        "negative_label": negative_label,
    }
    given = file_or_texts(inputs, out, *for_a_file.values())
    lists = {"strategies": names_in(strategies), "filters": names_in(filters), "protect": protect}
    chosen = checked(AugmentOptions, preset=preset, n=n, seed=seed, **lists)
    options, services = chosen.model_dump(), services_for(chosen)
    if isinstance(given, Path):
        job = run_file(given, out, "augment", options | for_a_file, services)
        for strategy, counts in job.counts.items():
            rejected = (
                f", {count:,} rejected by {f}" for f, count in counts.items() if f != "kept"
            )
            say(f"  {strategy}: {counts.get('kept', 0):,} kept{''.join(rejected)}")
        return
    with connected(services) as client:
        results = client.augment(given, **options)
    if json or any("error_message" in result for result in results):
        return report(given, results, json)
    rows = [
        row
        for text, result in zip(given, results, strict=True)
        for row in (
            {"strategy": "original", "text": text},
            *result["variants"],
            *result["rejected"],
        )
    ]
    print_table(rows, {"strategy": "Strategy", "text": "Text", "reason": "Rejected by"})


def filter(
    inputs: Annotated[
        list[str] | None,
        typer.Argument(help="A file of `original` and `candidate`; or an original and candidates."),
    ] = None,
    filters: Names = None,
    threshold: Annotated[float | None, typer.Option(min=0, max=1)] = None,
    model: Model = None,
    json: Json = False,
    out: Out = None,
    sheet: Sheet = None,
) -> None:
    """Say whether each candidate is a usable variant of its original."""
    from punwright.cli.session import connected, file_or_texts, run_file

    given = file_or_texts(inputs, out, sheet)
    options: dict[str, Any] = {"filters": names_in(filters), "threshold": threshold, "model": model}
    services = ["filter", *["classify"] * ("pun_kept" in (filters or ""))]
    if isinstance(given, Path):
        run_file(given, out, "filter", options | {"sheet": sheet}, services)
        return
    if len(given) < 2:
        raise InvalidInput("give an original, and then at least one candidate")
    original, *candidates = given
    with connected(services) as client:
        report(candidates, client.filter([(original, c) for c in candidates], **options), json)
