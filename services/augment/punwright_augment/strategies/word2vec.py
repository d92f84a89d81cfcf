"""A word's nearest neighbours among pretrained word vectors."""

from collections.abc import Iterator

from punwright.runtime.masked_lm import Gap
from punwright_augment.service import Ask, Draft, Source
from punwright_augment.substitution import substitutions
from punwright_augment.tagging import OpenWord
from punwright_augment.word_tools import WordTools

_LEAST_COSINE = 0.58


class VectorNeighbours:
    shortfall = "few of the text's words are free to change and have a neighbour that fits"

    def __init__(self, tools: WordTools) -> None:
        self._tools = tools

    def vary(self, source: Source, n: int) -> Iterator[Draft | Ask]:
        slots = yield from self._tools.slots(source, self._propose, n)
        yield from substitutions(source, slots, n, self._tools.vectors_name)

    def _propose(self, word: OpenWord, gap: Gap) -> list[str]:
        neighbours = self._tools.neighbours(word.lemma, _LEAST_COSINE)
        return [near for near in neighbours if self._tools.can_stand_for(near, word)]
