"""What IBEN sees of a text: pooled layers of a frozen encoder, and a vector for each word."""

import re
from collections.abc import Sequence
from importlib.resources import files
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from punwright.lexicon.vectors import WordVectors
from punwright.models.catalog import catalog
from punwright.models.entry import Entry
from punwright.runtime.batches import Features
from punwright.runtime.encoder import Encoder
from punwright.settings import Settings
from punwright.text import words_of

LENGTH = 40
_STOP_WORDS = frozenset(files(__package__).joinpath("stop_words.txt").read_text("utf-8").split())


def content_words(text: str) -> list[str]:
    """A text that has only stop words keeps them, since an empty one cannot be pooled."""
    words = words_of(text)
    return [word.removesuffix("'s") for word in words if word not in _STOP_WORDS] or words


def pooled_layers(encoder: Encoder, texts: Sequence[list[str]]) -> NDArray[np.float16]:
    """By text and layer: the mean of its tokens, then their maximum."""
    rows: list[Features] = [
        {
            "input_ids": each.ids[: encoder.window],
            "focus": [part == 0 for part in each.sequence_ids[: encoder.window]],
        }
        for each in encoder.tokenizer.encode_batch([" ".join(words) for words in texts])
    ]
    return np.array([layers for (layers,) in encoder.run(rows)], np.float16)


def word_vectors(tables: Sequence[WordVectors], texts: Sequence[list[str]]) -> NDArray[np.float32]:
    """By text and word, each table's vector in turn. Padding and unknown words are zeros."""
    starts = np.cumsum([0, *(table.matrix.shape[1] for table in tables)])
    vectors = np.zeros((len(texts), LENGTH, starts[-1]), np.float32)
    for row, words in zip(vectors, texts, strict=True):
        for place, word in enumerate(words):
            for table, start, end in zip(tables, starts, starts[1:], strict=False):
                if word in table:
                    row[place, start:end] = table[word]
    return vectors


def encoder_entry(settings: Settings, encoder: str, revision: str | None = None) -> Entry:
    """The catalog's entry for a hub id, or a new one for any other id or folder."""
    for entry in catalog(settings):
        if entry.role == "layers" and entry.hub == encoder and revision in (None, entry.revision):
            return entry
    name = re.sub(r"\W", "_", Path(encoder).name)
    if Path(encoder).is_absolute():
        return Entry(name=name, role="layers", path=Path(encoder))
    return Entry(name=name, role="layers", hub=encoder, revision=revision)
