"""The best swaps of a topic's words into some texts."""

from collections import Counter
from functools import cached_property
from importlib.resources import files

import numpy as np

from punwright.errors import InvalidInput
from punwright.handlers import Result
from punwright.lexicon.vectors import WordVectors
from punwright.text import match_case, with_article_fixed, words_of
from punwright_phonetic.blends import Blender
from punwright_phonetic.methods.base import Method
from punwright_phonetic.phonemes import Sound, is_vowel, outline, rhyme
from punwright_phonetic.pronouncer import Ear
from punwright_phonetic.suggest.slots import Slot, find_slots
from punwright_phonetic.suggest.topic import TopicWords

_MOST_WORDS = 20_000
_FIT_POWER = 0.7
_UNRELATED_COSINE = 0.25
_USES_PER_WORD = 3


class Swapper:
    def __init__(
        self, topics: TopicWords, ear: Ear, method: Method, blender: Blender, vectors: WordVectors
    ) -> None:
        self._topics, self._ear, self._method = topics, ear, method
        self._blender, self._vectors = blender, vectors

    def swaps(self, topic: str, texts: list[str] | None, limit: int) -> Result:
        if texts and sum(len(words_of(text)) for text in texts) > _MOST_WORDS:
            raise InvalidInput(f"texts: the limit is {_MOST_WORDS:,} words in all")
        fits = self._topics.of(topic)
        slots = find_slots(texts, self._ear, self._blender) if texts else self._stock
        found = [
            (
                likeness * fits[word] ** _FIT_POWER * slot.weight * self._surprise(word, slot),
                word,
                slot,
            )
            for word, sound, likeness in self._alike(list(fits), list(slots))
            for slot in slots[sound]
            if likeness >= slot.least
        ]
        swaps: dict[str, Result] = {}
        uses: Counter[str] = Counter()
        for score, word, slot in sorted(found, key=lambda each: -each[0]):
            stem = self._ear.pronouncer.vocabulary.stem(word)
            if score > 0 and uses[stem] < _USES_PER_WORD and len(swaps) < limit:
                swap = _swapped(slot, word) | {"score": score}
                uses[stem] += swaps.setdefault(swap["text"], swap) is swap
        return {"swaps": list(swaps.values())}

    @cached_property
    def _stock(self) -> dict[Sound, list[Slot]]:
        lines = files(__package__).joinpath("stock.txt").read_text("utf-8").splitlines()
        return find_slots((x for x in lines if x and x[0] != "#"), self._ear, self._blender)

    def _alike(self, words: list[str], sounds: list[Sound]) -> list[tuple[str, Sound, float]]:
        """Only sounds with as many syllables are compared, since a pun must keep the rhythm."""
        spoken = [(word, sound) for word in words for sound in self._ear.hear(word).sounds]
        beats = {sound: sum(map(is_vowel, sound)) for sound in (*sounds, *(s for _, s in spoken))}
        alike = []
        for count in set(beats.values()):
            lefts = [each for each in spoken if beats[each[1]] == count]
            rights = [sound for sound in sounds if beats[sound] == count]
            if lefts and rights:
                scores = self._method.similarity([sound for _, sound in lefts], rights)
                for row, column in np.argwhere(scores > 0.5).tolist():
                    (word, own), other = lefts[row], rights[column]
                    alike.append((word, other, _likeness(own, other, float(scores[row, column]))))
        return alike

    def _surprise(self, word: str, slot: Slot) -> float:
        """Nothing is gained by a word that is there already, or that means much the same."""
        vocabulary, replaced = self._ear.pronouncer.vocabulary, slot.text[slot.start : slot.end]
        stems = set(map(vocabulary.stem, [*words_of(slot.text), *words_of(replaced), slot.host]))
        if vocabulary.stem(word) in stems or word in slot.host:
            return 0
        return 1 - 1.5 * max(self._vectors.kinship(word, slot.host) - _UNRELATED_COSINE, 0)


def _likeness(a: Sound, b: Sound, score: float) -> float:
    """A reader recovers the original from the same sounds, from a rhyme, and from little else."""
    if outline(a) == outline(b):
        return 1
    vowels = [[code for code in outline(sound) if is_vowel(code)] for sound in (a, b)]
    return score * (1 if rhyme(a) == rhyme(b) else 0.9 if vowels[0] == vowels[1] else 0.8)


def _swapped(slot: Slot, word: str) -> Result:
    replaced, rest = slot.text[slot.start : slot.end], slot.text[slot.end :]
    new = match_case(word, replaced)
    text = with_article_fixed(slot.text[: slot.start], new + rest)
    end = len(text) - len(rest)
    place = {"start": end - len(new), "end": end}
    return {"text": text, "original": slot.text, "word": word, "replaced": replaced, **place}
