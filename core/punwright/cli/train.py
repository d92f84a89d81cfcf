"""`punwright train`."""

import shlex
import sys
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from punwright.cli.labelled import Column, Files, LabelFiles, NegativeLabel
from punwright.errors import InvalidInput
from punwright.extras import require_extra

# As in the settings, which are too slow to import for `--help`.
Device = Literal["auto", "cpu", "cuda"]


def _files(help: str) -> Any:
    return typer.Option(exists=True, dir_okay=False, help=f"{help} May be repeated.")


def _setting(help: str | None = None, least: int = 1) -> Any:
    return typer.Option(min=least, help=help, rich_help_panel="In place of the recipe's own")


Out = Annotated[Path, typer.Option(help="A new folder for the model.")]
Exclude = Annotated[list[Path] | None, _files("Never train on this file's texts.")]
Vectors = Annotated[
    list[str] | None, typer.Option(help="For IBEN: a catalog name. May be repeated.")
]
EncoderName = Annotated[str | None, typer.Option(help="A hub id or a folder.")]
English = Annotated[
    bool, typer.Option(help="Add everyday English sentences, and ruined copies of the puns.")
]
DataTerms = Annotated[str, typer.Option(help="For the model card.")]


def train(
    task: Annotated[Literal["pun", "funniness"], typer.Argument(help="The model to train.")],
    files: Files,
    out: Out,
    dev: Annotated[
        list[Path] | None, _files("Picks the epoch. Without one, a tenth of the rows do.")
    ] = None,
    extra: Annotated[list[Path] | None, _files("Related data, for all but the last epoch.")] = None,
    plain: Annotated[list[Path] | None, _files("Ordinary texts, with no jokes.")] = None,
    exclude: Exclude = None,
    labels: LabelFiles = None,
    recipe: Annotated[
        Literal["default", "paper"],
        typer.Option(help="`paper` is the published BERT classifier, or for funniness, IBEN."),
    ] = "default",
    encoder: EncoderName = None,
    epochs: Annotated[int | None, _setting()] = None,
    learning_rate: Annotated[float | None, _setting(least=0)] = None,
    weight_decay: Annotated[float | None, _setting(least=0)] = None,
    batch_size: Annotated[int | None, _setting()] = None,
    rank: Annotated[int | None, _setting("Of LoRA; 0 tunes the whole encoder.", 0)] = None,
    vectors: Vectors = None,
    seed: Annotated[int, typer.Option(min=0, max=2**32 - 1)] = 0,
    device: Device | None = None,
    english: English = True,
    column: Column = None,
    label_column: Column = None,
    pun_word_column: Column = None,
    negative_label: NegativeLabel = None,
    data_terms: DataTerms = "not stated",
) -> None:
    """Train a pun or funniness model. The same command resumes a run that was interrupted."""
    is_iben = (task, recipe) == ("funniness", "paper")
    require_extra("train", *["tensorflow"] * is_iben)
    if vectors and not is_iben:
        raise InvalidInput("--vectors is for IBEN, which is `funniness --recipe paper`")
    if recipe == "paper" and plain:
        raise InvalidInput("the paper's recipe trains on labelled rows alone, so it has no --plain")
    if is_iben and (rank is not None or weight_decay is not None or extra):
        raise InvalidInput("IBEN's recipe has no --rank, --weight-decay or --extra")
    from punwright.models.store import ModelStore
    from punwright.settings import load_settings
    from punwright_training.options import Columns, TrainOptions, recipe_with
    from punwright_training.run import run

    settings = load_settings()
    changes: dict[str, Any] = {
        "encoder": encoder,
        "epochs": epochs,
        "learning_rate": learning_rate,
        "weight_decay": weight_decay,
        "batch_size": batch_size,
        "rank": rank,
        "seed": seed,
        "vectors": vectors,
    }
    options = TrainOptions(
        files,
        out,
        recipe_with(task, recipe, **changes),
        device=device or settings.device,
        extra=extra or [],
        plain=plain or [],
        dev=dev or [],
        exclude=exclude or [],
        columns=Columns(column, label_column, pun_word_column, negative_label, (*(labels or ()),)),
        command=_command_for_card(out),
        data_terms=data_terms,
    )
    run(
        task,
        options,
        ModelStore(settings.model_copy(update={"device": options.device})),
        english=english,
    )


def average(
    models: Annotated[
        list[Path], typer.Argument(exists=True, file_okay=False, help="Models' folders.")
    ],
    dev: Annotated[list[Path], _files("Calibrates and scores the result.")],
    out: Out,
    threshold: Annotated[
        float | None, typer.Option(min=0, max=1, help="In place of the fitted one.")
    ] = None,
) -> None:
    """Join models that were trained with one encoder and seed into one."""
    require_extra("train")
    from punwright.models.store import ModelStore
    from punwright.settings import load_settings
    from punwright_training.average import average

    command = _command_for_card(out, *models)
    average(models, dev, out, ModelStore(load_settings()), threshold=threshold, command=command)


def train_screen(
    model: Annotated[
        Path, typer.Argument(exists=True, file_okay=False, help="A pun model's folder.")
    ],
    files: Annotated[
        list[Path], typer.Argument(exists=True, dir_okay=False, help="Texts; no labels needed.")
    ],
    out: Out,
    dev: Annotated[
        list[Path] | None, _files("Sets the cutoff. Without one, a tenth of the rows do.")
    ] = None,
    exclude: Exclude = None,
    encoder: EncoderName = None,
    epochs: Annotated[int | None, _setting()] = None,
    learning_rate: Annotated[float | None, _setting(least=0)] = None,
    english: English = True,
    column: Column = None,
    data_terms: DataTerms = "not stated",
) -> None:
    """Copy a pun model, and add a small student that answers for plainly pun-free texts."""
    require_extra("train")
    from punwright.models.store import ModelStore
    from punwright.settings import load_settings
    from punwright_training.options import Columns, TrainOptions, recipe_with
    from punwright_training.screen import train_screen

    settings = load_settings()
    options = TrainOptions(
        files,
        out,
        recipe_with(
            "screen", "default", encoder=encoder, epochs=epochs, learning_rate=learning_rate
        ),
        device=settings.device,
        dev=dev or [],
        exclude=exclude or [],
        columns=Columns(column),
        command=_command_for_card(out, model),
        data_terms=data_terms,
    )
    train_screen(model, options, ModelStore(settings), english=english)


def train_sounds(
    files: Files,
    out: Out,
    exclude: Exclude = None,
    epochs: Annotated[int, typer.Option(min=1, help="Of the pronunciation guesser.")] = 6,
    seed: int = 0,
    data_terms: DataTerms = "not stated",
) -> None:
    """Train the phonetic service's alignment costs and pronunciation guesser."""
    require_extra("train")
    from punwright.models.store import ModelStore
    from punwright.settings import load_settings
    from punwright_training.sounds.train import train_sounds

    train_sounds(
        files,
        exclude or [],
        out,
        ModelStore(load_settings()),
        epochs=epochs,
        seed=seed,
        command=_command_for_card(out),
        data_terms=data_terms,
    )


def train_explainer(
    files: Files, out: Out, exclude: Exclude = None, data_terms: DataTerms = "not stated"
) -> None:
    """Train the rankers that choose a pun's target and senses."""
    require_extra("train")
    from punwright.models.store import ModelStore
    from punwright.settings import load_settings
    from punwright_training.explainer import train_explainer

    store, command = ModelStore(load_settings()), _command_for_card(out)
    train_explainer(files, exclude or [], out, store, command=command, data_terms=data_terms)


def _command_for_card(*folders: Path) -> str:
    """Cards get shared, so they name models' folders without the paths to them."""
    arguments = [Path(each).name if Path(each) in folders else each for each in sys.argv[1:]]
    return shlex.join(["punwright", *arguments]).replace(" --", " \\\n  --")
