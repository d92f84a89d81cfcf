"""A pun word in its sentence, and how well another word or a meaning would suit the two."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from punwright.handlers import Result
from punwright.lexicon.vectors import WordVectors
from punwright.runtime.masked_lm import Gap, MaskedLM
from punwright.text import fold, without_placeholders, words_of
from punwright_classify.explain.ranker import Matrix

# In log probability: the floor for any word, and what a word of several tokens is given.
_LEAST_FIT, _UNKNOWN_FIT = -20.0, -15.0


@dataclass(frozen=True)
class Setting:
    word: str
    before: list[str]
    after: list[str]
    # What the masked language model expects in the word's place.
    gap: Gap
    # Of the other words that have a topic.
    topics: Matrix

    @property
    def context(self) -> str:
        """Without the pun word, which would favour every gloss that repeats it."""
        return " ".join(self.before + self.after)


class Judge:
    def __init__(self, vectors: WordVectors, masked_lm: MaskedLM) -> None:
        self.vectors, self._masked_lm = vectors, masked_lm

    def settings(self, items: Sequence[Result]) -> list[Setting]:
        """Each item has a `text`, a `candidate` and the `passage` around that."""
        places = []
        for item in items:
            first, last = item["passage"]
            span = item["candidate"]["start"] - first, item["candidate"]["end"] - first
            places.append((without_placeholders(item["text"])[first : last + 2], span))
        settings = []
        for (text, (start, end)), gap in zip(places, self._masked_lm.gaps(places), strict=True):
            word, before, after = (
                fold(text[start:end]),
                words_of(text[:start]),
                words_of(text[end:]),
            )
            topics = self.vectors.topics(other for other in before + after if other != word)
            settings.append(Setting(word, before, after, gap, topics))
        return settings

    def fit(self, setting: Setting, word: str) -> float:
        """From 0, the likeliest word there, down to -1."""
        fit = self._masked_lm.fit(setting.gap, word)
        return (_UNKNOWN_FIT if math.isinf(fit) else max(fit, _LEAST_FIT)) / -_LEAST_FIT

    def expected(self, setting: Setting) -> Matrix:
        """The mean meaning of the words that the sentence leads one to expect."""
        mean: Matrix = self.vectors.topics(setting.gap.guesses[:15]).mean(0)
        return mean
