"""Word vectors, cut down to English words, and memory-mapped."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from wordfreq import top_n_list

_MATRIX_FILE = "vectors.npy"
_WORDS_FILE = "words.txt"
_MOST_WORDS = 150_000


class WordVectors:
    """Lower-case words, commonest first, each with a vector of length 1."""

    def __init__(self, folder: Path) -> None:
        self.matrix: NDArray[np.float32] = np.asarray(np.load(folder / _MATRIX_FILE, mmap_mode="r"))
        self.words = (folder / _WORDS_FILE).read_text("utf-8").split("\n")
        self.rows = {word: row for row, word in enumerate(self.words)}

    def __contains__(self, word: str) -> bool:
        return word in self.rows

    def __getitem__(self, word: str) -> NDArray[np.float32]:
        vector: NDArray[np.float32] = self.matrix[self.rows[word]]
        return vector


def convert(source: Path, out: Path) -> None:
    """`source` is a spaCy `vocab` folder, or a word2vec, GloVe or fastText file."""
    lookup = _spacy_lookup(source) if source.is_dir() else _word2vec_lookup(source)
    found = {}
    for word in filter(str.isalpha, top_n_list("en", _MOST_WORDS)):
        for form in (word, word.capitalize()):
            if (vector := lookup(form)) is not None and vector.any():
                found[word] = vector / np.linalg.norm(vector)
                break
    if not found:
        raise ValueError("it has no vectors of English words")
    np.save(out / _MATRIX_FILE, np.array(list(found.values()), np.float32))
    (out / _WORDS_FILE).write_text("\n".join(found), "utf-8")


def _spacy_lookup(folder: Path) -> Callable[[str], Any]:
    from spacy.vectors import Vectors

    table = Vectors().from_disk(folder)
    return lambda word: table.data[row] if (row := table.find(key=word)) >= 0 else None


def _word2vec_lookup(file: Path) -> Callable[[str], Any]:
    from gensim.models import KeyedVectors
    from smart_open import open as open_unpacked

    with open_unpacked(file, "rb") as stream:
        # word2vec and fastText files open with two numbers; GloVe files open with a vector.
        has_header = len(stream.readline().split()) == 2
    table = KeyedVectors.load_word2vec_format(
        str(file), binary=".bin" in file.suffixes, no_header=not has_header
    )
    return lambda word: table.get_vector(word) if word in table else None
