"""Alignment with learned costs, which know which phonemes are alike and where the stress falls."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from punwright_phonetic.alignment import Scoring, align_all, prepare
from punwright_phonetic.arrays import Array, Arrays
from punwright_phonetic.costs import (
    CREDIT,
    SCALE,
    overlap_scoring,
    read_weights,
    whole_word_scoring,
)
from punwright_phonetic.phonemes import Sound

# Log odds that divide a search score by e. It spreads scores out, and does not change their order.
_SEARCH_SPREAD = 15
# An echo is measured mostly against the shorter word, so `amber` can sit inside `Lamborghini`.
_LONGER_WORD_SHARE = 0.3
# Two or three phonemes match by chance, so a short echo is worth less than a long one.
_CHANCE_CREDIT = 5 * SCALE
# The ear notices how words begin. This applies for each of the first two phonemes.
_WITHOUT_ALLITERATION = 0.95


class Aligned:
    def __init__(self, folder: Path) -> None:
        weights = read_weights(folder)
        self._whole = whole_word_scoring(weights)
        self._overlap = overlap_scoring(weights)

    def index(self, sounds: Sequence[Sound]) -> Arrays:
        return prepare(sounds, self._whole)

    def search(self, sounds: Sequence[Sound], index: Arrays, rarity: Array) -> Array:
        gains = align_all(sounds, index, self._whole).max(0).astype(np.float32)
        scores: Array = np.exp((gains / SCALE - rarity) / _SEARCH_SPREAD)
        return scores

    def similarity(self, lefts: Sequence[Sound], rights: Sequence[Sound]) -> Array:
        """The mean of how little differs over the whole, and how much the best stretch shares."""
        size = np.add.outer(_credits(lefts), _credits(rights)) / 2
        whole = np.exp(_sums(lefts, rights, self._whole) / size)
        scores: Array = (whole + _sums(lefts, rights, self._overlap) / size) / 2
        return scores

    def echo(self, lefts: Sequence[Sound], rights: Sequence[Sound]) -> Array:
        shared = _sums(lefts, rights, self._overlap)
        own = _credits(lefts), _credits(rights)
        shorter = np.minimum.outer(*(each ** (1 - _LONGER_WORD_SHARE) for each in own))
        longer = np.maximum.outer(*(each**_LONGER_WORD_SHARE for each in own))
        scores: Array = np.minimum(shared / (shorter * longer), 1)
        scores *= shared / (shared + _CHANCE_CREDIT)
        for length in (1, 2):
            codes = (
                np.array([int.from_bytes(s[:length]) for s in side]) for side in (lefts, rights)
            )
            scores[np.not_equal.outer(*codes)] *= _WITHOUT_ALLITERATION
        return scores


def _sums(lefts: Sequence[Sound], rights: Sequence[Sound], scoring: Scoring) -> Array:
    return align_all(lefts, prepare(rights, scoring), scoring).astype(np.float32)


def _credits(sounds: Sequence[Sound]) -> Array:
    credits: Array = CREDIT[np.array(sounds, "S")[:, None].view(np.uint8)].sum(1, np.float32)
    return credits
