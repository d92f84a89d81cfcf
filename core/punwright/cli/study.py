"""Commands that measure: `evaluate`, `experiment` and `ablation`."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated, Literal

import typer

from punwright.cli.labelled import Column, File, Files, LabelFiles, NegativeLabel
from punwright.cli.options import Json, Model, names_in
from punwright.cli.train import Device, Vectors

Results = Annotated[Path, typer.Option(file_okay=False, help="A folder for results and cells.")]
Labelled = Annotated[Path, typer.Option(exists=True, dir_okay=False)]


def evaluate(
    files: Files,
    model: Model = None,
    task: Annotated[
        Literal["pun", "funniness"] | None,
        typer.Option(help="By default, what the columns suggest."),
    ] = None,
    plain: Annotated[
        bool, typer.Option("--plain", help="Also score edits and their originals as plain text.")
    ] = False,
    labels: LabelFiles = None,
    json: Json = False,
    column: Column = None,
    label_column: Column = None,
    pun_word_column: Column = None,
    negative_label: NegativeLabel = None,
) -> None:
    """Score a model on labelled files, through the gateway."""
    from punwright.extras import require_extra

    require_extra("evaluate")
    from punwright.cli.output import print_json, print_table
    from punwright.cli.session import connected
    from punwright.settings import load_settings
    from punwright_training.evaluate import read_test
    from punwright_training.options import Columns

    columns = Columns(column, label_column, pun_word_column, negative_label, (*(labels or ()),))
    settings = load_settings()
    tests = [read_test(path, columns, task, model, settings) for path in files]
    with connected(sorted({service for test in tests for service in test.services})) as client:
        for path, test in zip(files, tests, strict=True):
            scores = {"file": path.name} | test.run(client, model, settings, plain=plain)
            if json:
                print_json([scores])
                continue
            rows = [
                {"name": name, "value": f"{value:.4f}" if isinstance(value, float) else value}
                for name, value in list(scores.items())[1:]
            ]
            print_table(rows, {"name": path.name, "value": ""})


def experiment(
    files: Files,
    out: Results,
    test: Annotated[
        list[Path] | None,
        typer.Option(exists=True, dir_okay=False, help="Score each fold here too."),
    ] = None,
    exclude: Annotated[list[Path] | None, typer.Option(exists=True, dir_okay=False)] = None,
    strategies: Annotated[str | None, typer.Option(metavar="NAME,NAME", show_default="all")] = None,
    sample: Annotated[
        int | None, typer.Option(min=8, help="Use this many rows, half of them puns.")
    ] = None,
    folds: Annotated[int, typer.Option(min=2)] = 4,
    n: Annotated[int, typer.Option("-n", min=1, max=10, help="Variants to try, per text.")] = 2,
    encoder: Annotated[str | None, typer.Option(show_default="the paper's")] = None,
    epochs: Annotated[int | None, typer.Option(min=1, show_default="2")] = None,
    learning_rate: Annotated[float | None, typer.Option(min=0, show_default="1e-5")] = None,
    batch_size: Annotated[int | None, typer.Option(min=1, show_default="32")] = None,
    seed: Annotated[
        int | None, typer.Option(min=0, max=2**31, help="Also fixes the variants, which is slower.")
    ] = None,
    device: Device | None = None,
    labels: LabelFiles = None,
    column: Column = None,
    label_column: Column = None,
    pun_word_column: Column = None,
    negative_label: NegativeLabel = None,
) -> None:
    """Cross-validate pun detection with each augmentation strategy, as the paper did."""
    from punwright.extras import require_extra

    require_extra("train")
    from punwright.cli.session import connected
    from punwright.settings import load_settings
    from punwright_training.experiment.study import Design, Study
    from punwright_training.options import Columns, TrainOptions, recipe_with

    changes = {"epochs": epochs, "learning_rate": learning_rate, "batch_size": batch_size}
    options = TrainOptions(
        files,
        out,
        recipe_with("pun", "paper", encoder=encoder, seed=seed, **changes),
        device=device or load_settings().device,
        exclude=exclude or [],
        columns=Columns(column, label_column, pun_word_column, negative_label, (*(labels or ()),)),
    )
    design = Design(test or [], sample, folds, n, seed)
    study = Study(options, replace(design, strategies=names_in(strategies) or design.strategies))
    study.augment(connected)
    typer.echo(study.run())


def ablation(
    file: File,
    dev: Labelled,
    test: Labelled,
    out: Results,
    encoder: Annotated[str | None, typer.Option(show_default="the paper's")] = None,
    vectors: Vectors = None,
    epochs: Annotated[int | None, typer.Option(min=1, show_default="at most 25")] = None,
    seed: Annotated[int, typer.Option(min=0, max=2**31)] = 0,
) -> None:
    """Try each of IBEN's parts alone, on edited and on original headlines."""
    from punwright.extras import require_extra

    require_extra("tensorflow")
    from punwright.models.store import ModelStore
    from punwright.settings import load_settings
    from punwright_training.iben.ablation import run_ablation
    from punwright_training.options import TrainOptions, recipe_with

    recipe = recipe_with(
        "funniness", "paper", encoder=encoder, vectors=vectors, epochs=epochs, seed=seed
    )
    options = TrainOptions([file], out, recipe, dev=[dev], exclude=[test])
    typer.echo(run_ablation(options, test, ModelStore(load_settings())))
