"""A small network that scores candidates by their features."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file

from punwright.models.manifest import MANIFEST_FILE, WEIGHTS_FILE, read_versioned

Matrix = NDArray[np.float32]


class Ranker:
    def __init__(self, folder: Path, name: str) -> None:
        read_versioned(folder / MANIFEST_FILE)
        weights = load_file(folder / WEIGHTS_FILE)
        self._inner, self._bias, self._outer = (
            weights[f"{name}.{part}"] for part in ("inner", "bias", "outer")
        )

    def scores(self, features: Matrix) -> Matrix:
        scores: Matrix = np.tanh(features @ self._inner + self._bias) @ self._outer
        return scores
