"""Which sounds and letters two words share, and the two spelled as one."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache

from punwright.handlers import Result
from punwright.text import match_case
from punwright_phonetic.alignment import Scoring, trace
from punwright_phonetic.phonemes import Sound, is_vowel, spell_out
from punwright_phonetic.pronouncer import Spoken, normal_form
from punwright_phonetic.spelling import LetterSounds, split_by_letter

_FEWEST_BLENDED_PHONEMES = 2


@dataclass(frozen=True)
class _Part:
    """A word, and its stretch that the other word echoes."""

    spoken: Spoken
    sound: Sound
    phonemes: slice
    letters: slice

    @property
    def before(self) -> str:
        return self.spoken.text[: self.letters.start]

    @property
    def after(self) -> str:
        return self.spoken.text[self.letters.stop :]

    @property
    def is_whole(self) -> bool:
        return not self.before and not self.after

    def describe(self) -> Result:
        return {
            "phonemes": spell_out(self.sound),
            "guessed": self.spoken.guessed,
            "sounds": spell_out(self.sound[self.phonemes]),
            "start": self.letters.start,
            "end": self.letters.stop,
        }


class Blender:
    def __init__(self, scoring: Scoring, letter_sounds: LetterSounds, words: Iterable[str]) -> None:
        self._scoring = scoring
        self._letter_sounds = letter_sounds
        self._spellable = _letter_runs(" ".join(words))
        self.first_letters = lru_cache(20_000)(self._find_first_letters)

    def describe(self, left: Spoken, a: Sound, right: Spoken, b: Sound) -> Result:
        """`a` and `b` are the pronunciations that matched best."""
        steps = trace(a, b, self._scoring)
        parts = [
            self._part(spoken, sound, [place for step in steps if (place := step[n]) is not None])
            for n, (spoken, sound) in enumerate([(left, a), (right, b)])
        ]
        blend = _blend(*parts)
        return {
            "left_match": parts[0].describe(),
            "right_match": parts[1].describe(),
            "blend": blend
            if blend and self._spellable.issuperset(_new_runs(blend, left, right))
            else None,
        }

    def _part(self, spoken: Spoken, sound: Sound, places: list[int]) -> _Part:
        start, end = (places[0], places[-1] + 1) if places else (0, 0)
        first = self.first_letters(spoken.text, sound)
        letters = slice(first[start], len(spoken.text[: first[end]].rstrip()))
        return _Part(spoken, sound, slice(start, end), letters)

    def _find_first_letters(self, text: str, sound: Sound) -> list[int]:
        """Where each phoneme's spelling starts, then the text's length."""
        letters = "".join((normal_form(char) or " ")[0] for char in text)
        chunks = split_by_letter(letters, sound, self._letter_sounds)
        if chunks is None:
            # An abbreviation has more sounds than its letters can carry.
            return [place * len(text) // len(sound) for place in range(len(sound) + 1)]
        starts = [place for place, chunk in enumerate(chunks) for _ in chunk]
        for n, place in enumerate(starts):
            # A silent vowel letter belongs with the vowel after it, as in `eau`.
            while (
                is_vowel(sound[n])
                and place
                and not chunks[place - 1]
                and letters[place - 1] in "aeiou"
            ):
                place -= 1
            starts[n] = place
        return [0, *starts[1:], len(text)]


def _blend(a: _Part, b: _Part) -> str | None:
    shared = a.sound[a.phonemes]
    if len(shared) < _FEWEST_BLENDED_PHONEMES or not any(map(is_vowel, shared)):
        return None
    guest, host = sorted((a, b), key=lambda part: (not part.is_whole, len(part.sound)))
    # The guest keeps its spelling, and the host's unmatched ends go around it.
    if (guest.before and host.before) or (guest.after and host.after):
        return None
    inner = guest.spoken.text.lower() if host.before else guest.spoken.text
    # At the seam, `grackle` + `ing` loses its e, and `coda` + `a` one a.
    if host.after and host.after[0] in "aeiouy" and inner[-1] in ("e", host.after[0]):
        inner = inner[:-1]
    blend = re.sub(r"(.)\1\1", r"\1\1", host.before + inner + host.after)
    if inner.lower() in host.spoken.text.lower() or blend.lower() == guest.spoken.text.lower():
        return None
    return match_case(blend, host.spoken.text[:1])


def _letter_runs(text: str) -> set[str]:
    padded = f" {text.lower()} "
    return {padded[start : start + 3] for start in range(len(padded) - 2)}


def _new_runs(blend: str, left: Spoken, right: Spoken) -> set[str]:
    """The letters around the seams. If no English word has them, as in `flakx`, it is no blend."""
    return _letter_runs(blend) - _letter_runs(left.text) - _letter_runs(right.text)
