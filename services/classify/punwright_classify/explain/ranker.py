"""A small network that scores candidates by their features."""

from dataclasses import dataclass, fields
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file

from punwright.models.manifest import MANIFEST_FILE, WEIGHTS_FILE, read_versioned

Matrix = NDArray[np.float32]


@dataclass(frozen=True)
class Ranker:
    inner: Matrix
    bias: Matrix
    outer: Matrix

    @classmethod
    def load(cls, folder: Path, name: str) -> Self:
        read_versioned(folder / MANIFEST_FILE)
        weights = load_file(folder / WEIGHTS_FILE)
        return cls(*(weights[f"{name}.{part.name}"] for part in fields(cls)))

    def scores(self, features: Matrix) -> Matrix:
        scores: Matrix = np.tanh(features @ self.inner + self.bias) @ self.outer
        return scores
