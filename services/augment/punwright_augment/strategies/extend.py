"""One generated sentence before or after the text.

The seed picks the sentence's opening words, and the model finishes it greedily. Sampling would
draw on one generator per process, so a text's variants would depend on every earlier request.
"""

import re
from collections.abc import Iterator
from functools import partial

from punwright.lexicon.offensive import is_offensive
from punwright.runtime.generator import Generator
from punwright.text import words_of
from punwright_augment.sentences import ABBREVIATION, detokenize
from punwright_augment.service import Ask, Draft, Source

_BEFORE = (
    *("It all started when", "It began with", "Earlier that day,", "The day before,"),
    *("Years ago,", "One morning,", "Last week,", "As a child,", "At first,", "One day,"),
)
_AFTER = (
    *("After that,", "The next day,", "In the end,", "Later,", "Of course,", "Since then,"),
    *("Nobody", "Everyone", "That was", "And so", "But", "Soon", "Now", "Even so,", "At least"),
    *("Luckily,", "Sadly,", "By then,", "Still,", "Somehow,"),
)
_MOST_NEW_TOKENS = 28
_FEWEST_WORDS = 5
_ROUNDS = 3
_SENTENCE = re.compile(r"[A-Za-z0-9 ,;'$%-]+[a-z]{2}[.!?]")
_ENDS_SENTENCE = re.compile(r"""[.!?…][\s'"’”)]*$""")


class Extend:
    shortfall = "the model's other sentences were unfinished, too short or offensive"

    def __init__(self, name: str, generator: Generator) -> None:
        self._name = name
        self._finish = partial(generator.finish_sentences, most_tokens=_MOST_NEW_TOKENS)

    def vary(self, source: Source, n: int) -> Iterator[Draft | Ask]:
        text = source.text
        context = _closed(" ".join(detokenize(text).split()))
        openings = source.rng.sample(_BEFORE + _AFTER, _ROUNDS * n)
        for start in range(0, len(openings), n):
            tried = openings[start : start + n]
            prompts = [f"{context} {opening}" for opening in tried]
            yield (ask := Ask(self._finish, prompts))
            for opening, ending in zip(tried, ask.answers, strict=True):
                if not _is_usable(sentence := opening + ending):
                    continue
                if opening in _BEFORE:
                    yield Draft(f"{sentence} {text}", self._name, "before")
                else:
                    yield Draft(f"{_closed(text)} {sentence}", self._name, "after")


def _closed(text: str) -> str:
    return text if _ENDS_SENTENCE.search(text) else f"{text.rstrip()}."


def _is_usable(sentence: str) -> bool:
    words = words_of(sentence)
    is_whole = _SENTENCE.fullmatch(sentence) and not ABBREVIATION.search(sentence)
    return bool(is_whole) and len(words) >= _FEWEST_WORDS and not any(map(is_offensive, words))
