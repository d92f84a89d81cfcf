"""The category tables, as the index holds them."""

import json
from collections.abc import Iterable
from pathlib import Path

import numpy as np

from punwright.lexicon.vectors import WordVectors
from punwright_phonetic.arrays import Array, as_sparse, load_arrays

TABLES_FILE = "tables.json"
PARTS_OF_SPEECH = "nvar"
NOUN, ADJECTIVE = map(PARTS_OF_SPEECH.index, "na")
# Words commoner than this rank count for little in a phrase's vector.
_COMMON_RANK = 300


class Tables:
    """Rows are groups, and columns are the words that can be members."""

    def __init__(self, folder: Path) -> None:
        stored = json.loads((folder / TABLES_FILE).read_text("utf-8"))
        self.words: list[str] = stored["words"]
        self.numbers = {word: number for number, word in enumerate(self.words)}
        # For a word, each group that it names, with that sense's share of its uses.
        self.groups: dict[str, list[tuple[int, float]]] = stored["groups"]
        self.first_names: dict[str, list[int]] = stored["first_names"]
        self.describers = {word: row for row, word in enumerate(stored["describers"])}
        # Phrases come after all the single words.
        self.single_words = sum(" " not in word for word in self.words)

        arrays = load_arrays(folder)
        self.vectors, self.frequency = arrays["vectors"], arrays["frequency"]
        self.part_of_speech, self.breadth = arrays["part_of_speech"], arrays["breadth"]
        self.is_undefined: Array = np.logical_not(self.part_of_speech.any(1))
        self.is_first_name = np.zeros(len(self.words), bool)
        self.is_first_name[[n for names in self.first_names.values() for n in names]] = True
        self.group_labels, self.group_centres = arrays["group_labels"], arrays["group_centres"]
        self.group_pos, self.group_coherence = arrays["group_pos"], arrays["group_coherence"]
        self.kinds, self.parts = as_sparse("kinds", arrays), as_sparse("parts", arrays)
        # Here a row is a describer: the members whose glosses have it, and the groups it heads.
        self.described, self.headed = as_sparse("described", arrays), as_sparse("headed", arrays)
        self.group_sizes = np.diff(self.kinds.indptr)


def unit(vectors: Array) -> Array:
    lengths = np.linalg.norm(vectors, axis=-1, keepdims=True)
    scaled: Array = (vectors / np.maximum(lengths, 1e-9)).astype(np.float32)
    return scaled


def phrase_vector(words: Iterable[str], vectors: WordVectors) -> Array:
    rows = np.array([vectors.rows[word] for word in words if word in vectors], int)
    return unit(((rows + 1) / (rows + _COMMON_RANK)) @ vectors.matrix[rows])
