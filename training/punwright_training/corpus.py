"""A run's files as examples to learn from, and examples that are kept apart from those."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Generic

from punwright.console import say
from punwright.errors import InvalidInput
from punwright_training.datasets import read_texts
from punwright_training.examples import E
from punwright_training.fingerprint import fingerprint
from punwright_training.options import Columns, TrainOptions
from punwright_training.splits import Lookalikes, folds, without

_PARTS_WITH_DEV = 10


@dataclass(frozen=True)
class Corpus(Generic[E]):
    examples: list[E]
    extra: list[E]
    # By file name. The first stands for the texts that the model will meet.
    dev: dict[str, list[E]]
    held_out: Lookalikes

    @property
    def texts(self) -> list[str]:
        return [text for example in self.examples + self.extra for text in example.texts]

    def fingerprint(self, *more: object) -> str:
        return fingerprint(self.examples, self.extra, self.dev, more)


def read_corpus(read: Callable[[Path, Columns], list[E]], options: TrainOptions) -> Corpus[E]:
    given, extra = (
        [example for path in paths for example in read(path, options.columns)]
        for paths in (options.files, options.extra)
    )
    excluded = read_texts(options.exclude, options.columns)
    names = [path.name for path in options.dev]
    dev = {
        (name if names.count(name) == 1 else str(path)): read(path, options.columns)
        for name, path in zip(names, options.dev, strict=True)
    }
    if not dev:
        allowed = without(given, Lookalikes(excluded))
        dev = {"a tenth of the rows": folds(allowed, _PARTS_WITH_DEV, options.recipe.seed)[0]}
    held_out = Lookalikes([*excluded, *(t for part in dev.values() for e in part for t in e.texts)])
    corpus = Corpus(without(given, held_out), without(extra, held_out), dev, held_out)
    if not corpus.examples:
        raise InvalidInput("every training text is also in --dev or --exclude")
    kept = len(corpus.examples) + len(corpus.extra)
    say(f"Training on {kept:,} rows; {len(given) + len(extra) - kept:,} more are held out.")
    return corpus
