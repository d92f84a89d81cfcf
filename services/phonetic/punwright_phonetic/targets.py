"""Every word that a pun word could be playing on, for the explainer to choose from."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property

from punwright.handlers import Result
from punwright.schemas.phonetic import Hearing, WordFilters
from punwright_phonetic.phonemes import Sound, is_vowel, outline
from punwright_phonetic.pronouncer import Pronouncer
from punwright_phonetic.sound_alikes import SoundAlikes

_LONGEST_WORD = 30
_WHOLE, _OF_STEM, _PER_PART = 30, 10, 4
_ENDING = re.compile(r"(?<=...)(?:(?:ed|ing|ous|al|ful|less)?ly|ing|ed|ers?|'s)$")
_PLAIN = WordFilters()


class Targets:
    def __init__(self, pronouncer: Pronouncer, sound_alikes: SoundAlikes) -> None:
        self._vocabulary, self._ear = pronouncer.vocabulary, pronouncer.ear(Hearing())
        self._sound_alikes = sound_alikes

    def find(self, word: str, before: str, after: str) -> list[Result]:
        if len(word) > _LONGEST_WORD or not (sounds := self._ear.hear(word).sounds):
            return []
        found: dict[str, Result] = {}
        own = set(map(outline, sounds))
        for via, other, score in self._candidates(word, own, before, after):
            if other != word and other not in found:
                found[other] = {
                    "word": other,
                    "base": self._vocabulary.bases.get(other, other),
                    "score": round(score, 4),
                    "via": via,
                    "same_sound": not own.isdisjoint(map(outline, self._ear.hear(other).sounds)),
                }
        return list(found.values())

    def _candidates(
        self, word: str, own: set[Sound], before: str, after: str
    ) -> Iterator[tuple[str, str, float]]:
        yield from (("whole", *each) for each in self._alikes(word, _WHOLE))
        # `limelight` holds `lime`, and `piously` holds `pie`.
        for sound in sorted(own):
            for cut in range(len(sound) - 1, 1, -1):
                for via, part in (("start", sound[:cut]), ("end", sound[-cut:])):
                    if any(map(is_vowel, part)):
                        yield from (
                            (via, w, cut / len(sound)) for w in self._by_sound.get(part, ())
                        )
        if (stem := _ENDING.sub("", word)) != word:
            yield from (("stem", *each) for each in self._alikes(stem, _OF_STEM))
        # `a tack` is `attack`.
        for phrase in (before and f"{before} {word}", after and f"{word} {after}"):
            for sound in self._ear.hear(phrase).sounds if phrase else ():
                yield from (("joined", w, 1) for w in self._by_sound.get(outline(sound), ()))

    def _alikes(self, word: str, count: int) -> list[tuple[str, float]]:
        spoken = self._ear.hear(word)
        find = self._sound_alikes.find
        return find(spoken, self._ear, "aligned", _PLAIN, count) if spoken.sounds else []

    @cached_property
    def _by_sound(self) -> dict[Sound, list[str]]:
        vocabulary = self._vocabulary
        words: dict[Sound, list[str]] = defaultdict(list)
        for number, word in enumerate(vocabulary.words[: vocabulary.searchable]):
            if vocabulary.is_dictionary_word(word) and not vocabulary.offensive[number]:
                for sound in set(map(outline, vocabulary.sounds_of(number, "rhotic"))):
                    if len(words[sound]) < _PER_PART:
                        words[sound].append(word)
        return dict(words)
