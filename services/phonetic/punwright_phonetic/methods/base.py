from collections.abc import Sequence
from typing import Protocol

from punwright_phonetic.arrays import Array, Arrays
from punwright_phonetic.phonemes import Sound


class Method(Protocol):
    """Every score lies between 0 and 1."""

    def index(self, sounds: Sequence[Sound]) -> Arrays:
        """What `search` needs to know of some sounds. The vocabulary's is built once."""

    def search(self, sounds: Sequence[Sound], index: Arrays, rarity: Array) -> Array:
        """How good each indexed sound is as a sound-alike of a word with these pronunciations.

        `rarity` is 0 for the commonest words, and grows in units of log odds.
        """

    def similarity(self, lefts: Sequence[Sound], rights: Sequence[Sound]) -> Array:
        """How alike each pair is as a whole."""

    def echo(self, lefts: Sequence[Sound], rights: Sequence[Sound]) -> Array:
        """How good each pair is as wordplay, for which one may echo just a part of the other."""
