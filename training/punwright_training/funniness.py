"""Training the funniness model."""

import random
from collections.abc import Mapping, Sequence
from pathlib import Path
from statistics import fmean

from tokenizers import Tokenizer
from torch import Tensor

from punwright.text import Edit
from punwright_funniness.features import HIGHEST, LOWEST, features
from punwright_funniness.network import FunninessNetwork
from punwright_training.datasets import read_funniness_examples
from punwright_training.examples import FunninessExample
from punwright_training.metrics import rmse
from punwright_training.options import Columns
from punwright_training.splits import Lookalikes
from punwright_training.task import Judgement, Predict, Sample, Task

# Plain text is scored too, so some edits are also shown unmarked, beside their originals.
_PLAIN_SHARE = 0.12
# Everyday sentences per epoch, as a share of the graded rows.
_EVERYDAY_SHARE = 0.04
# Plain rows are far from the mean grade, and would otherwise outweigh the marked ones.
_PLAIN_WEIGHT = 0.5


class FunninessTask(Task[FunninessExample]):
    network = FunninessNetwork

    def __init__(self, everyday: Sequence[str] = ()) -> None:
        self._everyday = everyday

    def read(self, path: Path, columns: Columns) -> list[FunninessExample]:
        return read_funniness_examples(path, columns)

    def prepare(
        self, examples: list[FunninessExample], held_out: Lookalikes, scratch: Path
    ) -> list[str]:
        self._everyday = [text for text in self._everyday if text not in held_out]
        return self._everyday

    def epoch(
        self,
        examples: list[FunninessExample],
        extra: list[FunninessExample],
        tokenizer: Tokenizer,
        rng: random.Random,
    ) -> list[list[Sample]]:
        def sample(item: str | Edit, grade: float, weight: float = 1) -> Sample:
            return features(tokenizer, item), {}, [grade, weight]

        groups = []
        for rows, shift in ((examples, 0), (extra, _leniency(extra, examples))):
            for row in rows:
                item, grade = row.item, row.grade - shift
                groups.append([sample(item, grade)])
                if isinstance(item, Edit) and rng.random() < _PLAIN_SHARE:
                    plain = ((item.text, grade), (item.unedited, LOWEST))
                    groups.append([sample(*each, _PLAIN_WEIGHT) for each in plain])
        count = min(int(len(examples) * _EVERYDAY_SHARE), len(self._everyday))
        everyday = rng.sample(self._everyday, count)
        return groups + [[sample(text, LOWEST, _PLAIN_WEIGHT)] for text in everyday]

    def loss(
        self, outputs: Sequence[Tensor], per_token: dict[str, Tensor], per_text: Tensor
    ) -> Tensor:
        grades, weights = per_text.T
        squares: Tensor = (outputs[0] - grades).square()
        return squares.mul(weights).sum().div(weights.sum())

    def judge(
        self, dev: Mapping[str, list[FunninessExample]], tokenizer: Tokenizer, predict: Predict
    ) -> Judgement:
        errors = {}
        for name, examples in dev.items():
            outputs = predict([features(tokenizer, example.item) for example in examples])
            scores = [float(output[0].clip(LOWEST, HIGHEST)) for output in outputs]
            errors[f"{name}: rmse"] = rmse([example.grade for example in examples], scores)
        return Judgement(-fmean(errors.values()), errors)


def _leniency(extra: list[FunninessExample], examples: list[FunninessExample]) -> float:
    """Other graders use the scale in their own way. Their order of the texts is what is learned."""
    if not extra:
        return 0
    return fmean(row.grade for row in extra) - fmean(row.grade for row in examples)
