"""A word's nearest neighbours among pretrained word vectors."""

from collections.abc import Iterator
from functools import lru_cache

import numpy as np

from punwright_augment.masked_lm import Gap
from punwright_augment.service import Draft, Source
from punwright_augment.substitution import substitutions
from punwright_augment.tagging import OpenWord
from punwright_augment.word_tools import WordTools

# Words are stored commonest first, and rarer ones would be refused as replacements.
_SEARCHED_WORDS = 30_000
_NEIGHBOURS = 12
_LEAST_COSINE = 0.58


class VectorNeighbours:
    shortfall = "few of the text's words are free to change and have a neighbour that fits"

    def __init__(self, tools: WordTools) -> None:
        self._tools = tools
        self._neighbours = lru_cache(50_000)(self._find_neighbours)

    def vary(self, source: Source, n: int) -> Iterator[Draft]:
        slots = self._tools.slots(source, self._propose)
        return substitutions(source, slots, n, self._tools.vectors_name)

    def _propose(self, word: OpenWord, gap: Gap) -> list[str]:
        return [
            near for near in self._neighbours(word.lemma) if self._tools.can_stand_for(near, word)
        ]

    def _find_neighbours(self, lemma: str) -> list[str]:
        vectors = self._tools.vectors
        if lemma not in vectors:
            return []
        cosines = vectors.matrix[:_SEARCHED_WORDS] @ vectors[lemma]
        near = np.flatnonzero(cosines >= _LEAST_COSINE)
        words = (vectors.words[row] for row in near[np.argsort(-cosines[near], kind="stable")])
        # `walking` is near `walk`, and is no other word.
        return [word for word in words if not word.startswith(lemma.rstrip("ey"))][:_NEIGHBOURS]
