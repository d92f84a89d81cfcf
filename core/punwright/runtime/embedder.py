"""Sentence embeddings of length 1, so that a dot product is a cosine."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from punwright.runtime.encoder import Encoder
from punwright.settings import Settings


class Embedder:
    def __init__(self, folder: Path, settings: Settings) -> None:
        self._encoder = Encoder(folder, settings)
        # Tokens past the window come back as further parts, so that an ending still counts.
        self._encoder.tokenizer.enable_truncation(self._encoder.window)

    def embed(self, texts: Sequence[str], *, alone: bool = False) -> NDArray[np.float32]:
        """One row per text. A text that repeats is encoded once."""
        places = {text: place for place, text in enumerate(dict.fromkeys(texts))}
        parts = [
            (place, part.ids)
            for place, whole in enumerate(self._encoder.tokenizer.encode_batch(list(places)))
            for part in (whole, *whole.overflowing)
        ]
        outputs = self._encoder.run([{"input_ids": ids} for _, ids in parts], alone=alone)
        vectors = np.zeros((len(places), len(outputs[0][0]) if outputs else 0), np.float32)
        for (place, ids), (vector,) in zip(parts, outputs, strict=True):
            vectors[place] += len(ids) * vector
        vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
        return vectors[[places[text] for text in texts]]
