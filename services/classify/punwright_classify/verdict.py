"""From the pun network's logits to a probability and a word."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from operator import mul

import numpy as np
from tokenizers import Tokenizer

from punwright.lexicon.vectors import WordVectors
from punwright.models.manifest import Calibration
from punwright.runtime.batches import Features, Outputs
from punwright.runtime.tokens import NO_WORD, Tokens
from punwright.text import Span, fold, words_of
from punwright_classify.passages import passages, pun_tokens

_REAL_CHANCE = 0.03
# A cosine, for a made-up or foreign word that has no vector.
_USUAL_TOPIC = 0.25


@dataclass(frozen=True)
class Verdict:
    # Log odds that the text looks like a pun, and that one of its words really is one.
    odds: tuple[float, float]
    span: Span
    heterographic: float
    # Other words that have a real chance of being the pun.
    runners_up: list[Span]
    # The passage that the verdict is about.
    passage: Span
    # How near the word is to the passage's other words. A pun is tied to its subject.
    topic: float = _USUAL_TOPIC

    @property
    def evidence(self) -> tuple[float, ...]:
        """A homographic pun reads naturally, so the pointer is less sure of a real one."""
        return *self.odds, self.topic, 1 - self.heterographic

    def probability(self, calibration: Calibration) -> float:
        weights = calibration.joke, calibration.word, calibration.topic, calibration.homographic
        return _sigmoid(sum(map(mul, weights, self.evidence)) + calibration.bias)


def read_verdicts(
    texts: Sequence[str], tokenizer: Tokenizer, run: Callable[[Sequence[Features]], list[Outputs]]
) -> list[Verdict]:
    """For each text, the verdict on the passage that is likeliest to hold a pun."""
    split = [passages(pun_tokens(tokenizer, text), text) for text in texts]
    outputs = iter(run([{"input_ids": part.ids} for parts in split for part in parts]))
    return [
        max(map(_verdict, parts, islice(outputs, len(parts))), key=lambda v: sum(v.odds))
        for parts in split
    ]


def with_topic(verdict: Verdict, text: str, vectors: WordVectors) -> Verdict:
    word = fold(text[slice(*verdict.span)]).removesuffix("'s")
    if word not in vectors:
        return verdict
    others = (other for other in words_of(text[slice(*verdict.passage)]) if other != word)
    return replace(
        verdict, topic=float((vectors.topics(others) @ vectors.centred([word])[0]).max())
    )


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
