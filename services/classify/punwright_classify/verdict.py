"""From the pun network's logits to a probability and a word."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np
from tokenizers import Tokenizer

from punwright.models.manifest import Calibration
from punwright.runtime.batches import Features, Outputs
from punwright.runtime.tokens import NO_WORD, Tokens
from punwright.text import Span
from punwright_classify.passages import passages, pun_tokens

_REAL_CHANCE = 0.03


@dataclass(frozen=True)
class Verdict:
    # Log odds that the text looks like a pun, and that one of its words really is one.
    evidence: tuple[float, float]
    span: Span
    heterographic: float
    # Other words that have a real chance of being the pun.
    runners_up: list[Span]
    # The passage that the verdict is about.
    passage: Span

    def probability(self, calibration: Calibration) -> float:
        joke, word = self.evidence
        return _sigmoid(calibration.joke * joke + calibration.word * word + calibration.bias)


def read_verdicts(
    texts: Sequence[str], tokenizer: Tokenizer, run: Callable[[Sequence[Features]], list[Outputs]]
) -> list[Verdict]:
    """For each text, the verdict on the passage that is likeliest to hold a pun."""
    split = [passages(pun_tokens(tokenizer, text), text) for text in texts]
    outputs = iter(run([{"input_ids": part.ids} for parts in split for part in parts]))
    return [
        max(map(_verdict, parts, islice(outputs, len(parts))), key=lambda v: sum(v.evidence))
        for parts in split
    ]


def _verdict(tokens: Tokens, outputs: Outputs) -> Verdict:
    looks_like_pun, pointer, heterographic = outputs
    numbers = np.array(tokens.word_numbers)
    in_word = np.flatnonzero(numbers != NO_WORD)
    any_word = float(np.logaddexp.reduce(pointer[in_word]))
    shares = np.bincount(numbers[in_word], np.exp(pointer[in_word] - any_word))
    best, *rest = np.argsort(-shares, kind="stable")[:3].tolist()
    words = tokens.words
    return Verdict(
        (float(looks_like_pun), any_word),
        (words[best].start, words[best].end),
        _sigmoid(heterographic[np.flatnonzero(numbers == best)].mean()),
        [(words[n].start, words[n].end) for n in rest if shares[n] >= _REAL_CHANCE],
        (words[numbers[in_word[0]]].start, words[numbers[in_word[-1]]].end),
    )


def _sigmoid(logit: float) -> float:
    return float(0.5 + 0.5 * np.tanh(logit / 2))
