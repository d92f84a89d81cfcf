"""The puns.plus method: the cosine between two words' runs of one to three phonemes.

A run weighs as much as it is long, and more where it lies in a stressed syllable. The word's end
closes a run too, so that words which end alike share more.
"""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array

from punwright_phonetic.arrays import Array, Arrays, as_sparse, sparse_arrays
from punwright_phonetic.phonemes import SYMBOLS, Sound, bare, is_vowel

_EMPHASIS = {"0": 1.0, "1": 1.5, "2": 1.25}
_END = len(SYMBOLS)
_BASE = _END + 1
_RUNS = _BASE**3
# The rarity that divides a search score by e.
_RARITY_SPREAD = 20


class Ngram:
    def index(self, sounds: Sequence[Sound]) -> Arrays:
        return sparse_arrays("by_run", _vectors(sounds).T.tocsr())

    def search(self, sounds: Sequence[Sound], index: Arrays, rarity: Array) -> Array:
        cosines: Array = (_vectors(sounds) @ as_sparse("by_run", index)).toarray()
        scores: Array = np.minimum(cosines.max(0), 1) * np.exp(-rarity / _RARITY_SPREAD)
        return scores

    def similarity(self, lefts: Sequence[Sound], rights: Sequence[Sound]) -> Array:
        cosines: Array = np.minimum((_vectors(lefts) @ _vectors(rights).T).toarray(), 1)
        return cosines

    echo = similarity


def _vectors(sounds: Sequence[Sound]) -> csr_array:
    runs: list[int] = []
    weights: list[float] = []
    starts = [0]
    for sound in sounds:
        vector: dict[int, float] = {}
        plain, emphasis = [*bare(sound), _END], _emphasis(sound)
        emphasis.append(emphasis[-1])
        for start in range(len(sound)):
            run, weight = 0, 0.0
            for place in range(start, min(start + 3, len(plain))):
                run, weight = run * _BASE + plain[place], weight + emphasis[place]
                vector[run] = max(weight, vector.get(run, 0))
        length = sum(weight**2 for weight in vector.values()) ** 0.5
        runs += vector
        weights += [weight / length for weight in vector.values()]
        starts.append(len(runs))
    parts = (np.array(weights, np.float32), np.array(runs, np.int32), np.array(starts, np.int32))
    return csr_array(parts, (len(sounds), _RUNS))


def _emphasis(sound: Sound) -> list[float]:
    """A consonant belongs to the syllable of the nearest vowel, the later one if two tie."""
    vowels = [(n, _EMPHASIS[SYMBOLS[code][-1]]) for n, code in enumerate(sound) if is_vowel(code)]
    return [
        min(reversed(vowels), key=lambda vowel: abs(vowel[0] - place), default=(0, 1.0))[1]
        for place in range(len(sound))
    ]
