"""Searching the vocabulary, and phrases of two words, for what sounds like a given word."""

from collections.abc import Iterator, Mapping
from itertools import islice, product
from pathlib import Path
from typing import get_args

import numpy as np

from punwright.lexicon.offensive import is_offensive
from punwright.schemas.phonetic import Accent, MethodName, WordFilters
from punwright_phonetic.arrays import Array, best_first, load_arrays
from punwright_phonetic.methods.base import Method
from punwright_phonetic.phonemes import Sound, bare, is_vowel, outline
from punwright_phonetic.pronouncer import Ear, Spoken, normal_form
from punwright_phonetic.sound_filters import SoundFilter
from punwright_phonetic.vocabulary import LEAST_PHRASE_ZIPF, Vocabulary

_MOST_PHRASES = 2
_WORDS_PER_SOUND = 3
# In log odds: a phrase is a less likely target than a word, above all one that nobody has written.
_KNOWN_PHRASE_RARITY, _NEW_PHRASE_RARITY = 1.0, 6.0
_USERS_WORD_RARITY = 2.0
_PHRASE_DISCOUNT = 0.99


class SoundAlikes:
    def __init__(
        self, folder: Path, vocabulary: Vocabulary, methods: Mapping[MethodName, Method]
    ) -> None:
        self._vocabulary = vocabulary
        self._methods = methods
        self._indexes = {
            (name, accent): load_arrays(folder / name / accent)
            for name in methods
            for accent in get_args(Accent)
        }
        self._owners = vocabulary.owners[: vocabulary.starts[vocabulary.searchable]]
        self._rarity = vocabulary.rarity[self._owners]
        self._offensive = np.flatnonzero(vocabulary.offensive[self._owners])
        self._by_outline = {accent: self._common_words(accent) for accent in get_args(Accent)}

    def find(
        self, spoken: Spoken, ear: Ear, name: MethodName, filters: WordFilters, limit: int
    ) -> list[tuple[str, float]]:
        """Best first, without the word itself and its own inflections."""
        vocabulary, method, wanted = (
            self._vocabulary,
            self._methods[name],
            SoundFilter(filters, ear),
        )
        scores = method.search(spoken.sounds, self._indexes[name, ear.accent], self._rarity)
        scores[~self._allowed(ear, wanted, filters)] = -np.inf
        found: dict[str, float] = {}
        # Some of these are second pronunciations, or the word's own forms.
        for place in best_first(scores, 2 * limit + 30).tolist():
            found.setdefault(vocabulary.words[self._owners[place]], float(scores[place]))

        def score_extra(rarities: Mapping[str, float]) -> Iterator[tuple[str, float]]:
            clean = (text for text in rarities if filters.offensive or not is_offensive(text))
            heard = [(ear.hear(text), rarities[text]) for text in clean]
            return _score_each(spoken, wanted.select(heard), method)

        for word, score in score_extra(dict.fromkeys(ear.own, _USERS_WORD_RARITY)):
            found[word] = max(score, found.get(word, 0))
        found = self._without_own_forms(found, spoken)

        # A word that sounds the same comes before any phrase: `foreword`, then `for word`.
        leader = max(found, key=found.__getitem__, default="")
        is_same = not set(map(bare, ear.hear(leader).sounds)).isdisjoint(map(bare, spoken.sounds))
        ceiling = found[leader] * _PHRASE_DISCOUNT if is_same else 1
        for phrase, score in islice(score_extra(dict(self._phrases(spoken, ear))), _MOST_PHRASES):
            found[phrase] = min(score, ceiling)
        return sorted(found.items(), key=lambda item: -item[1])[:limit]

    def commonest(self, ear: Ear, filters: WordFilters, limit: int) -> list[tuple[str, float]]:
        """The searchable words that pass, each with its Zipf frequency."""
        passing = np.unique(self._owners[self._allowed(ear, SoundFilter(filters, ear), filters)])
        words, frequency = self._vocabulary.words, self._vocabulary.frequency
        return [(words[number], float(frequency[number])) for number in passing[:limit].tolist()]

    def _without_own_forms(self, found: dict[str, float], spoken: Spoken) -> dict[str, float]:
        stem = self._vocabulary.stem
        stems = list(map(stem, normal_form(spoken.text).split()))
        return {
            w: score
            for w, score in found.items()
            if score > 0 and list(map(stem, w.split())) != stems
        }

    def _allowed(self, ear: Ear, wanted: SoundFilter, filters: WordFilters) -> Array:
        sounds = self._vocabulary.sounds[ear.accent][: len(self._owners)]
        allowed = wanted.passes(sounds) if wanted.is_set else np.ones(len(sounds), bool)
        if not filters.offensive:
            allowed[self._offensive] = False
        return allowed

    def _phrases(self, spoken: Spoken, ear: Ear) -> Iterator[tuple[str, float]]:
        """Two common words that make the same sounds, each phrase with its rarity."""
        vocabulary, words = self._vocabulary, self._by_outline[ear.accent]
        given = set(normal_form(spoken.text).split())
        for sound in set(map(outline, spoken.sounds)):
            for cut in range(1, len(sound)):
                # In `some more`, both words share the M.
                for start in {cut, cut - (not is_vowel(sound[cut - 1]))}:
                    for numbers in product(
                        words.get(sound[:cut], ()), words.get(sound[start:], ())
                    ):
                        parts = [vocabulary.words[number] for number in numbers]
                        phrase = " ".join(parts)
                        known = phrase in vocabulary.word_pairs
                        if given.isdisjoint(parts):
                            rarity = _KNOWN_PHRASE_RARITY if known else _NEW_PHRASE_RARITY
                            yield phrase, rarity + float(vocabulary.rarity[list(numbers)].sum())

    def _common_words(self, accent: Accent) -> dict[Sound, list[int]]:
        vocabulary = self._vocabulary
        words: dict[Sound, list[int]] = {}
        common = np.flatnonzero(vocabulary.frequency[: vocabulary.searchable] >= LEAST_PHRASE_ZIPF)
        for number in common[np.argsort(vocabulary.rarity[common], kind="stable")].tolist():
            for sound in set(map(outline, vocabulary.sounds_of(number, accent))):
                if len(words.setdefault(sound, [])) < _WORDS_PER_SOUND:
                    words[sound].append(number)
        return words


def _score_each(
    spoken: Spoken, candidates: list[tuple[Spoken, float]], method: Method
) -> Iterator[tuple[str, float]]:
    """Candidates that the index does not hold, each given with its rarity. Best first."""
    rows = [(each.text, sound, rarity) for each, rarity in candidates for sound in each.sounds]
    if rows:
        index = method.index([sound for _, sound, _ in rows])
        scores = method.search(spoken.sounds, index, np.array([rarity for _, _, rarity in rows]))
        best: dict[str, float] = {}
        for place in best_first(scores, len(rows)).tolist():
            best.setdefault(rows[place][0], float(scores[place]))
        yield from best.items()
