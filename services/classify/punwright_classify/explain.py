"""What a located pun plays on: its kind, its target and its two senses.

The pun model says whether the word stands in for another. Targets come from the phonetic
service's sound-alikes, and senses from WordNet, ranked by how well a gloss fits the sentence.
"""

import math
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from punwright.handlers import Result
from punwright.lexicon.wordnet import Lemma, WordNet
from punwright.models.store import ModelStore
from punwright.runtime.embedder import Embedder
from punwright.text import fold, match_case

_SENSES_TRIED = 10
_TARGETS_TRIED = 4
_TARGET_SENSES_TRIED = 2
# Weights against a cosine between a gloss and the sentence.
_COMMON_SENSE_WEIGHT = 0.03
_SOUND_WEIGHT = 1.0
_REPEATED_SENSE_WEIGHT = 0.3

Vector = NDArray[np.float32]


class Explainer:
    def __init__(self, store: ModelStore) -> None:
        self._senses = lru_cache(20_000)(WordNet(store.default("wordnet").folder).senses)
        self._embedder = Embedder(store.default("similarity").folder, store.settings)

    def explain(self, items: list[Result]) -> list[Result]:
        contexts = [_context(item) for item in items]
        choices = [self._choices(item) for item in items]
        glosses = [_gloss(s) for choice in choices for senses in choice.values() for s in senses]
        texts = contexts + glosses
        vectors = dict(zip(texts, self._embedder.embed(texts), strict=True))
        return [
            _explain(item, choice, vectors[context], vectors)
            for item, choice, context in zip(items, choices, contexts, strict=True)
        ]

    def _choices(self, item: Result) -> dict[str, list[Lemma]]:
        """The senses in play: those of the word itself, then those of each possible target."""
        word = fold(item["candidate"]["word"])
        own = self._senses(word.removesuffix("'s"))
        choices = {word: own[:_SENSES_TRIED]}
        # A word with fewer than two senses can only be playing on another word.
        if item["heterographic"] >= 0.5 or len(own) < 2:
            for alike in item["sounds_like"][:_TARGETS_TRIED]:
                choices[alike["word"]] = self._senses(alike["word"])[:_TARGET_SENSES_TRIED]
        return choices


def _explain(
    item: Result, choices: dict[str, list[Lemma]], context: Vector, vectors: dict[str, Vector]
) -> Result:
    def fit(sense: Lemma) -> float:
        prior = _COMMON_SENSE_WEIGHT * math.log1p(sense.count())
        return float(vectors[_gloss(sense)] @ context) + prior

    written = item["candidate"]["word"]
    word, *targets = choices
    first = max(choices[word], key=fit, default=None)
    if targets:
        sounds = {alike["word"]: alike["score"] for alike in item["sounds_like"]}
        target = max(
            targets, key=lambda t: _SOUND_WEIGHT * sounds[t] + max(map(fit, choices[t]), default=0)
        )
        second = max(choices[target], key=fit, default=None)
    else:

        def fresh_fit(sense: Lemma) -> float:
            likeness = float(vectors[_gloss(sense)] @ vectors[_gloss(first)])
            return fit(sense) - _REPEATED_SENSE_WEIGHT * likeness

        others = [sense for sense in choices[word] if first and sense.synset() != first.synset()]
        second = max(others, key=fresh_fit, default=None)
    return {
        "kind": "heterographic" if targets else "homographic",
        "target": match_case(target, written) if targets else written,
        "senses": [
            {"key": sense.key(), "gloss": sense.synset().definition()}
            for sense in (first, second)
            if sense
        ],
    }


def _context(item: Result) -> str:
    """The text without its pun word, which would favour every gloss that repeats it."""
    text, candidate = item["text"], item["candidate"]
    return str(text[: candidate["start"]] + text[candidate["end"] :])


def _gloss(sense: Lemma) -> str:
    return str(sense.synset().definition())
