"""One generated sentence before or after the text.

The seed picks the sentence's opening words, and the model finishes it greedily. Sampling would
draw on one generator per process, so a text's variants would depend on every earlier request.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from punwright.lexicon.offensive import is_offensive
from punwright.models.store import ModelStore
from punwright.runtime.generator import Generator
from punwright.text import canonical, words_of
from punwright_augment.service import Source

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
_ROUNDS = 2
_SENTENCE = re.compile(r"[A-Za-z0-9 ,;'$%-]+[a-z]{2}[.!?]")
_ENDS_IN_TITLE = re.compile(r"\b(?:Mrs|Prof|Gen|Sen|Rep|Gov|Rev|Capt|Inc|vs|etc)\.$")
_ENDS_SENTENCE = re.compile(r"""[.!?…][\s'"’”)]*$""")


@dataclass(frozen=True)
class _Plan:
    index: int
    opening: str

    def join(self, text: str, sentence: str) -> str:
        if self.opening in _BEFORE:
            return f"{sentence} {text}"
        return f"{_closed(text)} {sentence}"


class Extend:
    shortfall = "the model's other sentences were unfinished, too short or offensive"

    def __init__(self, store: ModelStore) -> None:
        model = store.default("extension")
        self.model = model.name
        self._generator = Generator(model.folder, store.settings)

    def vary(self, sources: Sequence[Source], n: int) -> list[list[str]]:
        openings = [s.rng.sample(_BEFORE + _AFTER, len(_BEFORE + _AFTER)) for s in sources]
        variants: list[list[str]] = [[] for _ in sources]
        for _ in range(_ROUNDS):
            plans = [
                _Plan(index, openings[index].pop())
                for index, made in enumerate(variants)
                for _ in range(n - len(made))
            ]
            prompts = [
                f"{_closed(canonical(sources[plan.index].text).text)} {plan.opening}"
                for plan in plans
            ]
            endings = self._generator.finish_sentences(prompts, _MOST_NEW_TOKENS)
            for plan, ending in zip(plans, endings, strict=True):
                if _is_usable(sentence := plan.opening + ending):
                    variants[plan.index].append(plan.join(sources[plan.index].text, sentence))
        return variants


def _closed(text: str) -> str:
    return text if _ENDS_SENTENCE.search(text) else f"{text.rstrip()}."


def _is_usable(sentence: str) -> bool:
    words = words_of(sentence)
    is_whole = _SENTENCE.fullmatch(sentence) and not _ENDS_IN_TITLE.search(sentence)
    return bool(is_whole) and len(words) >= _FEWEST_WORDS and not any(map(is_offensive, words))
