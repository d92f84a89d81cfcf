"""What a training run is asked to do."""

from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from punwright.settings import Device


@dataclass(frozen=True)
class Columns:
    """How the user's files say things, where the usual names do not find them."""

    text: str | None = None
    label: str | None = None
    pun_word: str | None = None
    negative_label: str | None = None
    # Files of labels alone, joined to the texts by `id`.
    label_files: tuple[Path, ...] = ()


@dataclass(frozen=True)
class Recipe:
    encoder: str = "FacebookAI/roberta-base"
    epochs: int = 5
    learning_rate: float = 4e-4
    weight_decay: float = 0.01
    batch_size: int = 24
    # Of the LoRA matrices. With 0, the whole encoder is tuned.
    rank: int = 16
    # Plain Adam at a constant rate, on the rows as given, with one classifier on the first token.
    as_published: bool = False
    seed: int = 0


@dataclass(frozen=True)
class IbenRecipe(Recipe):
    # Catalog names, in the places of the paper's GloVe, fastText and word2vec.
    vectors: tuple[str, ...] = ("en_core_web_lg", "explosion-vectors", "google-news-44k")


RECIPES: dict[tuple[str, str], Recipe] = {
    ("pun", "default"): Recipe(),
    ("pun", "paper"): Recipe("google-bert/bert-base-uncased", 2, 1e-5, 0.01, 32, 0, True),
    ("screen", "default"): Recipe("sentence-transformers/all-MiniLM-L6-v2", 3, 1e-3, 0.01, 48, 32),
    ("funniness", "default"): Recipe(epochs=3, learning_rate=3e-4),
    ("funniness", "paper"): IbenRecipe("google-bert/bert-large-uncased", 25, 1e-3, 0, 16, 0, True),
}


def recipe_with(task: str, name: str, **changes: Any) -> Recipe:
    """None leaves a setting as the recipe has it."""
    given: dict[str, Any] = {
        k: tuple(v) if isinstance(v, list) else v for k, v in changes.items() if v is not None
    }
    return replace(RECIPES[task, name], **given)


@dataclass(frozen=True)
class TrainOptions:
    files: list[Path]
    out: Path
    recipe: Recipe
    device: Device = "auto"
    # Related data of another origin or lower quality. The last epoch goes without it.
    extra: list[Path] = field(default_factory=list)
    # Ordinary texts with no joke in them. Each epoch takes a sample.
    plain: list[Path] = field(default_factory=list)
    dev: list[Path] = field(default_factory=list)
    exclude: list[Path] = field(default_factory=list)
    columns: Columns = Columns()
    # For the model card.
    command: str = ""
    data_terms: str = "not stated"
