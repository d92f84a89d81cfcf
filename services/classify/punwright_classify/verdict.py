"""From the pun network's logits to a probability and a word."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from punwright.runtime.tokens import NO_WORD, Tokens
from punwright.text import Span

_REAL_CHANCE = 0.03


@dataclass(frozen=True)
class Verdict:
    probability: float
    start: int
    end: int
    heterographic: float
    # Other words that have a real chance of being the pun.
    runners_up: list[Span]


def read_verdict(tokens: Tokens, outputs: Sequence[NDArray[np.float32]]) -> Verdict:
    is_pun, location, heterographic = outputs
    numbers = np.array(tokens.word_numbers)
    in_word = np.flatnonzero(numbers != NO_WORD)
    shares = np.exp(location[in_word] - location[in_word].max())
    per_word = np.bincount(numbers[in_word], shares / shares.sum())
    best, *rest = np.argsort(-per_word, kind="stable")[:3].tolist()
    others = [tokens.words[number] for number in rest if per_word[number] >= _REAL_CHANCE]
    word = tokens.words[best]
    sounds_like_another = heterographic[np.flatnonzero(numbers == best)].mean()
    return Verdict(
        _sigmoid(float(is_pun)),
        word.start,
        word.end,
        _sigmoid(sounds_like_another),
        [(w.start, w.end) for w in others],
    )


def _sigmoid(logit: float) -> float:
    return float(0.5 + 0.5 * np.tanh(logit / 2))
