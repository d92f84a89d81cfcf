"""Synonyms from WordNet."""

from collections.abc import Iterator

from punwright_augment.service import Ask, Draft, Source
from punwright_augment.substitution import substitutions
from punwright_augment.word_tools import WordTools

_LEAST_SENSE_SHARE = 0.08


class WordNetSynonyms:
    shortfall = "few of the text's words are free to change and have a synonym that fits"

    def __init__(self, tools: WordTools) -> None:
        self._tools = tools

    def vary(self, source: Source, n: int) -> Iterator[Draft | Ask]:
        tools = self._tools
        slots = yield from tools.slots(
            source, lambda w, _: tools.synonyms(w.lemma, w.pos, _LEAST_SENSE_SHARE), n
        )
        yield from substitutions(source, slots, n, tools.wordnet_name)
