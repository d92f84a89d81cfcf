"""Word vectors, cut down to English words, and memory-mapped."""

from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

_MATRIX_FILE = "vectors.npy"
_WORDS_FILE = "words.txt"
_MOST_WORDS = 150_000
_COMMON_WORDS = 2_000
# The commonest words of all say nothing about a topic.
_FUNCTION_WORDS = 150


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

    def centred(self, words: Sequence[str]) -> NDArray[np.float32]:
        """Common words lie near everything, until their shared direction is taken out.

        An unknown word gets zeros.
        """
        vectors = self.matrix[[self.rows.get(word, 0) for word in words]] - self._common
        known = np.array([word in self.rows for word in words])[:, None]
        centred: NDArray[np.float32] = vectors * known / np.linalg.norm(vectors, axis=1)[:, None]
        return centred

    def topic_words(self, words: Iterable[str]) -> list[str]:
        bare = dict.fromkeys(word.removesuffix("'s") for word in words)
        return [word for word in bare if self.rows.get(word, 0) >= _FUNCTION_WORDS]

    def topics(self, words: Iterable[str]) -> NDArray[np.float32]:
        """At least one row, which is zeros if no word has a topic."""
        return self.centred(self.topic_words(words) or [""])

    def kinship(self, a: str, b: str) -> float:
        first, second = self.centred([a, b])
        return float(first @ second)

    @cached_property
    def _common(self) -> NDArray[np.float32]:
        mean: NDArray[np.float32] = self.matrix[:_COMMON_WORDS].mean(0)
        return mean


def convert(source: Path, out: Path) -> None:
    """`source` is a spaCy `vocab` folder, or a word2vec, GloVe or fastText file or its folder."""
    from wordfreq import top_n_list

    if source.is_dir() and not (source / "key2row").exists():
        source = max(source.iterdir(), key=lambda path: path.stat().st_size)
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
