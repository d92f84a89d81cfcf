"""Fitting one IBEN model on TensorFlow."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

os.environ["KERAS_BACKEND"] = "tensorflow"
os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")

import keras
import numpy as np

from punwright.console import say
from punwright.lexicon.vectors import WordVectors
from punwright.models.manifest import IbenShape
from punwright_funniness.features import HIGHEST, LOWEST
from punwright_funniness.iben.inputs import word_vectors
from punwright_funniness.iben.model import build, chosen_layers
from punwright_training.iben.features import LayerFeatures
from punwright_training.metrics import rmse
from punwright_training.options import Recipe

# Epochs without a better dev score, after which training stops.
_PATIENCE = 2
_TEXTS_FOR_STATISTICS = 2_000


class Graded:
    """Texts and their grades, ready for any shape of model."""

    def __init__(self, texts: list[list[str]], grades: list[float], layers: LayerFeatures) -> None:
        self.texts, self.grades, self.layers = texts, np.array(grades, np.float32), layers


class Batches(keras.utils.PyDataset):  # type: ignore[misc]
    def __init__(
        self, data: Graded, shape: IbenShape, tables: Sequence[WordVectors], size: int
    ) -> None:
        super().__init__()
        self.data, self._shape, self._tables, self._size = data, shape, tables, size
        self.order = np.arange(len(data.texts))

    def __len__(self) -> int:
        return -(-len(self.order) // self._size)

    def __getitem__(self, number: int) -> tuple[dict[str, Any], Any]:
        rows = self.order[number * self._size : (number + 1) * self._size].tolist()
        inputs = {}
        if self._shape.layers:
            inputs["layers"] = chosen_layers(self._shape, self.data.layers[rows])
        if self._shape.vectors:
            inputs["words"] = word_vectors(self._tables, [self.data.texts[row] for row in rows])
        return inputs, self.data.grades[rows]


def fit(
    shape: IbenShape,
    tables: Sequence[WordVectors],
    train: Graded,
    dev: Graded,
    recipe: Recipe,
    scratch: Path | None = None,
) -> tuple[Any, int]:
    """The model of the epoch that did best on `dev`, and that epoch. `scratch` lets it resume."""
    keras.utils.set_random_seed(recipe.seed)
    model = build(shape)
    model.compile(keras.optimizers.Adam(recipe.learning_rate), "mse", jit_compile=False)
    model.optimizer.build(model.trainable_variables)
    if shape.layers:
        rows = range(min(len(train.texts), _TEXTS_FOR_STATISTICS))
        standardise = model.get_layer("standardise")
        sample = chosen_layers(shape, train.layers[rows])
        standardise.adapt(sample.reshape(len(rows), *standardise.input.shape[1:]))

    state = [*model.weights, *model.optimizer.variables]
    errors, best = [], model.get_weights()
    checkpoint = scratch and scratch / "checkpoint.npz"
    if checkpoint and checkpoint.exists():
        history, *saved = np.load(checkpoint).values()
        for variable, value in zip(state, saved, strict=False):
            variable.assign(value)
        errors, best = history.tolist(), saved[len(state) :]
        say(f"Resuming after epoch {len(errors)}.")

    batches = Batches(train, shape, tables, recipe.batch_size)
    while len(errors) < recipe.epochs and len(errors) - _best_epoch(errors) < _PATIENCE:
        batches.order = np.random.default_rng([recipe.seed, len(errors)]).permutation(
            len(train.texts)
        )
        model.fit(batches, shuffle=False, verbose=0)
        errors.append(error(model, shape, tables, dev))
        say(f"Epoch {len(errors)} of at most {recipe.epochs}. Dev: rmse {errors[-1]:.4f}")
        if _best_epoch(errors) == len(errors):
            best = model.get_weights()
        if checkpoint:
            partial = checkpoint.with_suffix(".partial.npz")
            np.savez(partial, errors, *(variable.numpy() for variable in state), *best)
            partial.replace(checkpoint)
    model.set_weights(best)
    return model, _best_epoch(errors)


def error(model: Any, shape: IbenShape, tables: Sequence[WordVectors], data: Graded) -> float:
    scores = model.predict(Batches(data, shape, tables, 128), verbose=0)[:, 0]
    return rmse(data.grades.tolist(), scores.clip(LOWEST, HIGHEST).tolist())


def _best_epoch(errors: list[float]) -> int:
    return errors.index(min(errors)) + 1 if errors else 0
