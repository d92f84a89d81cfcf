"""Conditions on how a word sounds, tested on many pronunciations at once."""

from collections.abc import Callable, Sequence

import numpy as np

from punwright.schemas.phonetic import WordFilters
from punwright_phonetic.arrays import Array
from punwright_phonetic.phonemes import CODES, SYMBOLS, VOWELS, Sound, bare, parse, rhyme, stresses
from punwright_phonetic.pronouncer import Ear, Spoken

_BARE = np.frombuffer(bare(bytes(range(len(SYMBOLS)))), np.uint8)
_STRESS = np.array([int(s[-1]) if s[-1:].isdigit() else -1 for s in SYMBOLS], np.int8)

Finder = Callable[[Array, Sound], Array]


def _contains(sounds: Array, part: Sound) -> Array:
    return np.strings.find(sounds, part) >= 0


class SoundFilter:
    def __init__(self, filters: WordFilters, ear: Ear) -> None:
        self._ear = ear
        self._syllables = filters.syllables
        self._stress = filters.stress
        given: list[tuple[str, str | None, Finder]] = [
            *(("contains", text, _contains) for text in filters.contains),
            ("starts_with", filters.starts_with, np.strings.startswith),
            ("ends_with", filters.ends_with, np.strings.endswith),
        ]
        self._parts = [(find, self._sounds(text, field)) for field, text, find in given if text]
        self._rhymes = {rhyme(s) for s in self._sounds(filters.rhymes_with or "", "rhymes_with")}
        self._parts += [(np.strings.endswith, list(self._rhymes))] if self._rhymes else []
        self.is_set = bool(self._parts or self._syllables or self._stress)

    def passes(self, sounds: Array) -> Array:
        """Which of an array of byte strings meet every condition."""
        codes = np.ascontiguousarray(sounds)[:, None].view(np.uint8)
        plain = _BARE[codes].view(sounds.dtype)[:, 0]
        kept = np.ones(len(sounds), bool)
        for find, parts in self._parts:
            kept &= np.any([find(plain, bare(part)) for part in parts], axis=0)
        for count in filter(None, (self._syllables, len(self._stress or ""))):
            kept &= (_STRESS[codes] >= 0).sum(1) == count
        if self._stress or self._rhymes:
            kept[kept] = list(map(self._has_rhythm, sounds[kept].tolist()))
        return kept

    def select(self, scored: list[tuple[Spoken, float]]) -> list[tuple[Spoken, float]]:
        """The words that have a pronunciation which passes."""
        owners = [n for n, (spoken, _) in enumerate(scored) for _ in spoken.sounds]
        if not self.is_set or not owners:
            return scored
        sounds = np.array([sound for spoken, _ in scored for sound in spoken.sounds], "S")
        return [scored[n] for n in np.unique(np.array(owners)[self.passes(sounds)])]

    def _has_rhythm(self, sound: Sound) -> bool:
        pattern = zip(self._stress or "", stresses(sound).decode(), strict=False)
        return all(wanted in ("?", found) for wanted, found in pattern) and (
            not self._rhymes or rhyme(sound) in self._rhymes
        )

    def _sounds(self, text: str, field: str) -> Sequence[Sound]:
        symbols = text.split()
        # `AH` is a phoneme and `ah` a word; capitals with spaces are taken for phonemes.
        is_arpabet = all(symbol in CODES or symbol in VOWELS for symbol in symbols)
        if text.isupper() and (is_arpabet or len(symbols) > 1):
            return self._ear.in_accent([parse(text, field)])
        return self._ear.require(text, field).sounds if text else []
