"""Training the funniness model."""

import random
from collections.abc import Sequence
from pathlib import Path

from tokenizers import Tokenizer
from torch import Tensor
from torch.nn.functional import mse_loss

from punwright.text import Edit
from punwright_funniness.features import HIGHEST, LOWEST, features
from punwright_funniness.network import FunninessNetwork
from punwright_training.datasets import FunninessExample, read_funniness_examples, unedited
from punwright_training.loop import Predict, Sample, Task
from punwright_training.metrics import rmse

# Plain text is scored too, so some edits are shown unmarked, and some headlines unedited.
_UNMARKED_SHARE = 0.2
_UNEDITED_SHARE = 0.1


class FunninessTask(Task[FunninessExample]):
    network = FunninessNetwork

    def read(self, path: Path) -> list[FunninessExample]:
        return read_funniness_examples(path)

    def epoch(
        self,
        examples: list[FunninessExample],
        held_out: set[str],
        tokenizer: Tokenizer,
        rng: random.Random,
    ) -> list[Sample]:
        shown: list[tuple[str | Edit, float]] = []
        for example in examples:
            item = example.item
            if isinstance(item, Edit):
                if rng.random() < _UNEDITED_SHARE:
                    shown.append((unedited(item), LOWEST))
                if rng.random() < _UNMARKED_SHARE:
                    item = item.text
            shown.append((item, example.grade))
        return [(features(tokenizer, item), {}, [grade]) for item, grade in shown]

    def loss(
        self, outputs: Sequence[Tensor], per_token: dict[str, Tensor], per_text: Tensor
    ) -> Tensor:
        return mse_loss(outputs[0], per_text[:, 0])

    def score(
        self, examples: list[FunninessExample], tokenizer: Tokenizer, predict: Predict
    ) -> tuple[float, dict[str, float]]:
        outputs = predict([features(tokenizer, example.item) for example in examples])
        scores = [float(output[0].clip(LOWEST, HIGHEST)) for output in outputs]
        error = rmse([example.grade for example in examples], scores)
        return -error, {"rmse": error}
