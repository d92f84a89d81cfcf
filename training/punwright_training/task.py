"""What differs between training one model and another."""

import random
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, ClassVar, Generic

from tokenizers import Tokenizer
from torch import Tensor

from punwright.runtime.batches import Features, Outputs
from punwright.runtime.tuned import TunedNetwork
from punwright_training.examples import E
from punwright_training.options import Columns
from punwright_training.splits import Lookalikes

Predict = Callable[[Sequence[Features]], list[Outputs]]
# A network's inputs for one text, its targets per token, and its targets for the whole text.
Sample = tuple[Features, Features, list[float]]


@dataclass(frozen=True)
class Judgement:
    # Higher for a better model.
    merit: float
    scores: dict[str, float]
    # Fields of the manifest that were fitted on the dev files.
    fitted: dict[str, Any] = field(default_factory=dict)


class Task(ABC, Generic[E]):
    network: ClassVar[type[TunedNetwork]]

    @abstractmethod
    def read(self, path: Path, columns: Columns) -> list[E]: ...

    @abstractmethod
    def prepare(self, examples: list[E], held_out: Lookalikes, scratch: Path) -> list[str]:
        """Work that is done once, and kept in `scratch`. Returns further texts to be trained on."""

    def begin(self, network: TunedNetwork) -> None:
        """A chance to set up the new network."""

    @abstractmethod
    def epoch(
        self, examples: list[E], extra: list[E], tokenizer: Tokenizer, rng: random.Random
    ) -> list[list[Sample]]:
        """Samples, in groups that share a batch."""

    @abstractmethod
    def loss(
        self, outputs: Sequence[Tensor], per_token: dict[str, Tensor], per_text: Tensor
    ) -> Tensor: ...

    @abstractmethod
    def judge(
        self, dev: Mapping[str, list[E]], tokenizer: Tokenizer, predict: Predict
    ) -> Judgement: ...
