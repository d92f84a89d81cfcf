"""IBEN in Keras. It trains on TensorFlow, and is served on torch, which workers already have."""

from pathlib import Path
from typing import Any

import keras
import numpy as np
from keras import layers, ops
from numpy.typing import NDArray
from safetensors.numpy import load_file, save

from punwright.models.manifest import WEIGHTS_FILE, IbenShape
from punwright_funniness.iben.inputs import LENGTH

_KERNELS, _FILTERS = (1, 2, 3, 4), 36
# The paper gives neither of these.
_UNITS, _DROPOUT = 32, 0.5


class _LayerWeights(layers.Layer):  # type: ignore[misc]
    def build(self, shape: tuple[int, ...]) -> None:
        self.scale = self.add_weight(shape=(shape[1], 1), initializer="ones", name="scale")

    def call(self, pairs: Any) -> Any:
        return pairs * self.scale


def build(shape: IbenShape) -> Any:
    inputs, features = {}, []
    if shape.layers:
        inputs["layers"] = keras.Input((len(shape.layers), shape.layer_width), name="layers")
        pairs = layers.Reshape((-1, 2 * shape.layer_width))(inputs["layers"])
        # Filled from the training texts. The small scale keeps Adam's first steps from saturating.
        pairs = layers.Normalization(axis=(1, 2), name="standardise")(pairs) / 16
        features += _recurrent(_LayerWeights()(layers.Dropout(_DROPOUT)(pairs)))
    if shape.vectors:
        inputs["words"] = keras.Input((LENGTH, shape.vector_width), name="words")
        if shape.recurrent:
            features += _recurrent(inputs["words"])
        for size in _KERNELS if shape.convolution else ():
            maps = layers.Conv1D(_FILTERS, size, activation="relu")(inputs["words"])
            features.append(ops.max(maps, axis=1))
    joined = layers.Dropout(_DROPOUT)(ops.concatenate(features, axis=1))
    # Grades average about 1.
    return keras.Model(inputs, layers.Dense(1, bias_initializer="ones")(joined))


def _recurrent(sequence: Any) -> list[Any]:
    states = layers.Bidirectional(layers.GRU(_UNITS, return_sequences=True))(sequence)
    return [ops.max(states, axis=1), ops.mean(states, axis=1)]


def chosen_layers(shape: IbenShape, pooled: NDArray[np.float16]) -> NDArray[np.float32]:
    return pooled[:, [number - 1 for number in shape.layers]].astype(np.float32)


def save_weights(model: Any, folder: Path) -> None:
    """Keras's own format is an archive that can name code to run; this one holds only numbers."""
    weights = {f"{n:03}": np.asarray(w, np.float16) for n, w in enumerate(model.get_weights())}
    (folder / WEIGHTS_FILE).write_bytes(save(weights))


def load(shape: IbenShape, folder: Path) -> Any:
    model = build(shape)
    model.set_weights([w for _, w in sorted(load_file(folder / WEIGHTS_FILE).items())])
    if shape.layers:
        model.get_layer("standardise").finalize_state()
    return model
