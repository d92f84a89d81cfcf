"""`punwright train`."""

import shlex
import sys
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from punwright.extras import require_extra
from punwright.settings import load_settings


class TaskName(StrEnum):
    pun = "pun"
    funniness = "funniness"


_EPOCHS = {TaskName.pun: 6, TaskName.funniness: 2}


Files = Annotated[list[Path], typer.Argument(exists=True, dir_okay=False, help="Labelled files.")]
Out = Annotated[Path, typer.Option(help="A new folder for the model.")]
Exclude = Annotated[
    list[Path] | None,
    typer.Option(exists=True, dir_okay=False, help="Never train on this file's texts."),
]
DataTerms = Annotated[str, typer.Option(help="For the model card.")]


def train(
    task: Annotated[TaskName, typer.Argument(help="The model to train.")],
    files: Files,
    dev: Annotated[
        Path, typer.Option(exists=True, dir_okay=False, help="Labelled file that picks the epoch.")
    ],
    out: Out,
    exclude: Exclude = None,
    encoder: Annotated[str, typer.Option(help="Hub id or folder.")] = "FacebookAI/roberta-base",
    epochs: Annotated[
        int | None, typer.Option(min=1, show_default="6 for pun, 2 for funniness")
    ] = None,
    learning_rate: Annotated[float, typer.Option(min=0)] = 4e-4,
    batch_size: Annotated[int, typer.Option(min=1)] = 16,
    rank: Annotated[int, typer.Option(min=1, help="LoRA rank.")] = 16,
    seed: int = 0,
    everyday: Annotated[
        bool, typer.Option(help="Show the pun model WordNet's example sentences as non-puns.")
    ] = True,
    data_terms: DataTerms = "not stated",
) -> None:
    """Train a pun or funniness model on labelled files."""
    require_extra("train")
    from punwright.models.store import ModelStore
    from punwright_training import loop
    from punwright_training.everyday import everyday_sentences
    from punwright_training.funniness import FunninessTask
    from punwright_training.options import TrainOptions
    from punwright_training.pun import PunTask

    settings = load_settings()
    options = TrainOptions(
        files=files,
        dev=dev,
        exclude=exclude or [],
        out=out,
        encoder=encoder,
        epochs=epochs or _EPOCHS[task],
        learning_rate=learning_rate,
        batch_size=batch_size,
        rank=rank,
        seed=seed,
        device=settings.device,
        command=_command_for_card(out),
        data_terms=data_terms,
    )
    if task is TaskName.pun:
        loop.train(PunTask(everyday_sentences(ModelStore(settings)) if everyday else ()), options)
    else:
        loop.train(FunninessTask(), options)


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


def _command_for_card(out: Path) -> str:
    """Cards get shared, so they name the model's folder without the path to it."""
    arguments = [out.name if Path(argument) == out else argument for argument in sys.argv[1:]]
    return shlex.join(["punwright", *arguments]).replace(" --", " \\\n  --")
