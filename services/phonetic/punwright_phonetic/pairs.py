"""The best-sounding pairs between two lists of words."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from punwright.lexicon.vectors import WordVectors
from punwright_phonetic.arrays import Array, best_first
from punwright_phonetic.methods.base import Method
from punwright_phonetic.phonemes import Sound
from punwright_phonetic.pronouncer import Spoken, normal_form
from punwright_phonetic.vocabulary import Vocabulary

# A pair's score is multiplied by each word's fit to its category, to this power.
_FIT_POWER = 0.4
# A pair's score is multiplied by this for each better pair that has one of its words.
_REPEAT = 0.87
_UNRELATED_COSINE = 0.3
_FEWEST_WEIGHED, _WEIGHED_PER_RESULT = 300, 4


# Words, each with how well it fits its category, from 0 to 1.
WordList = Sequence[tuple[Spoken, float]]


class Pair(NamedTuple):
    left: Spoken
    left_sound: Sound
    right: Spoken
    right_sound: Sound
    score: float


class PairFinder:
    def __init__(self, vocabulary: Vocabulary, vectors: WordVectors) -> None:
        self._vocabulary = vocabulary
        self._vectors = vectors

    def best(self, left: WordList, right: WordList, method: Method, limit: int) -> list[Pair]:
        if not left or not right:
            return []
        usable: dict[frozenset[str], Pair] = {}
        for pair in _by_sound(left, right, method, _FEWEST_WEIGHED + limit * _WEIGHED_PER_RESULT):
            a, b = self._form(pair.left), self._form(pair.right)
            if frozenset((a, b)) not in usable and not self._share_a_stem(a, b):
                usable[frozenset((a, b))] = pair._replace(score=pair.score * self._surprise(a, b))

        uses: Counter[tuple[int, str]] = Counter()
        # A pinned word is in every pair, and is not held against any.
        sides = [n for n, side in enumerate((left, right)) if len(side) > 1]
        varied = []
        for pair in _best_first(usable.values()):
            keys = [(n, (pair.left, pair.right)[n].text) for n in sides]
            varied.append(pair._replace(score=pair.score * _REPEAT ** sum(uses[k] for k in keys)))
            uses.update(keys)
        return _best_first(varied)[:limit]

    def _form(self, word: Spoken) -> str:
        return word.text if word.text in self._vocabulary.numbers else normal_form(word.text)

    def _share_a_stem(self, a: str, b: str) -> bool:
        """True for forward and forwarded, sea lion and lion, and fish and catfish."""
        vocabulary = self._vocabulary
        return any(
            vocabulary.stem(x) == vocabulary.stem(y) or vocabulary.are_kin(x, y)
            for x in a.split()
            for y in b.split()
        )

    def _surprise(self, a: str, b: str) -> float:
        """Words that mean much the same, as `sun` and `sunny` do, make no pun."""
        if a not in self._vectors or b not in self._vectors:
            return 1
        return 1 - max(float(self._vectors[a] @ self._vectors[b]) - _UNRELATED_COSINE, 0)


def _best_first(pairs: Iterable[Pair]) -> list[Pair]:
    return sorted(pairs, key=lambda pair: -pair.score)


def _by_sound(left: WordList, right: WordList, method: Method, count: int) -> Iterator[Pair]:
    lefts, rights = ([(w, s) for w, _ in side for s in w.sounds] for side in (left, right))
    scores = method.echo([sound for _, sound in lefts], [sound for _, sound in rights])
    scores *= np.outer(_weights(left), _weights(right))
    scores[scores <= 0] = -np.inf
    for place in best_first(scores.ravel(), count).tolist():
        row, column = divmod(place, len(rights))
        (a, a_sound), (b, b_sound) = lefts[row], rights[column]
        yield Pair(a, a_sound, b, b_sound, float(scores[row, column]))


def _weights(side: WordList) -> Array:
    fits = np.array([fit for word, fit in side for _ in word.sounds], np.float32)
    return fits**_FIT_POWER
