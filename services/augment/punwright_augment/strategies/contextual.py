"""The words that a masked language model expects in a word's place."""

from collections.abc import Iterator

from punwright.runtime.masked_lm import Gap
from punwright_augment.service import Ask, Draft, Source
from punwright_augment.substitution import substitutions
from punwright_augment.tagging import OpenWord
from punwright_augment.word_tools import WordTools

# The model knows what fits, and not what was meant.
_LEAST_COSINE = 0.5


class Contextual:
    shortfall = "few of the text's words are free to change and have a close word that fits"

    def __init__(self, tools: WordTools) -> None:
        self._tools = tools

    def vary(self, source: Source, n: int) -> Iterator[Draft | Ask]:
        slots = yield from self._tools.slots(source, self._propose, n)
        yield from substitutions(source, slots, n, self._tools.masked_lm.name)

    def _propose(self, word: OpenWord, gap: Gap) -> list[str]:
        tools = self._tools
        lemmas = filter(None, (tools.wordnet.morphy(guess, word.pos) for guess in gap.guesses))
        close = (each for each in lemmas if tools.cosine(each, word.lemma) >= _LEAST_COSINE)
        return [each for each in close if tools.can_stand_for(each, word)]
