"""How any word or phrase sounds: by the user's word, the dictionary's, or a guess."""

import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice, product
from pathlib import Path

from punwright.errors import InvalidInput, SetupError
from punwright.schemas.phonetic import Accent, Hearing
from punwright.text import words_of
from punwright_phonetic.phonemes import Sound, bare, non_rhotic, parse, stresses
from punwright_phonetic.spelling import Speller
from punwright_phonetic.vocabulary import Vocabulary

_MOST_PRONUNCIATIONS = 16
# In a phrase, a one-syllable word this common often loses its stress.
_WEAK_WORD_ZIPF = 5.5
_DIGITS = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine")
_ENTRY = re.compile(r"([^:]+):(.*)|(\S+?)(?:\(\d+\))?\s+(.*)")

Own = Mapping[str, Sequence[Sound]]


@dataclass(frozen=True, slots=True)
class Spoken:
    text: str
    sounds: Sequence[Sound]
    guessed: bool


def normal_form(phrase: str) -> str:
    """Lower case, with no accents or punctuation, and single spaces."""
    decomposed = unicodedata.normalize("NFKD", phrase)
    return " ".join(words_of("".join(c for c in decomposed if not unicodedata.combining(c))))


def parse_entries(entries: Iterable[tuple[str, str]]) -> dict[str, list[Sound]]:
    """Lines as in CMUdict, or with a colon after the word. Each comes with a name for errors."""
    own: dict[str, list[Sound]] = {}
    for place, line in entries:
        if not (match := _ENTRY.fullmatch(line.strip())):
            raise InvalidInput(f"{place}: write a word and then its phonemes, as in `gif:JH IH1 F`")
        sound = parse(match[2] or match[4] or "", place)
        own.setdefault(normal_form(match[1] or match[3]), []).append(sound)
    return own


def read_own_pronunciations(path: Path | None) -> dict[str, list[Sound]]:
    try:
        lines = path.expanduser().read_text("utf-8-sig").splitlines() if path else []
        entries = ((n, re.sub(r"(#|;;;).*", "", line)) for n, line in enumerate(lines, 1))
        return parse_entries((f"line {n}", line) for n, line in entries if line.strip())
    except (OSError, UnicodeError, InvalidInput) as error:
        raise SetupError(f"PUNWRIGHT_PRONUNCIATIONS, {path}: {error}") from None


class Pronouncer:
    def __init__(self, vocabulary: Vocabulary, speller: Speller, own: Own) -> None:
        self.vocabulary = vocabulary
        self.own = own
        self.guess = lru_cache(20_000)(speller.guess)

    def ear(self, hearing: Hearing) -> "Ear":
        added = parse_entries(("pronounce", entry) for entry in hearing.pronounce)
        return Ear(self, hearing.accent, {**self.own, **added})


@dataclass(frozen=True)
class Ear:
    """A pronouncer with one request's accent and added pronunciations."""

    pronouncer: Pronouncer
    accent: Accent
    own: Own

    def hear(self, text: str) -> Spoken:
        """Every pronunciation; none if the text has no Latin letter or digit."""
        form = text if text in self.pronouncer.vocabulary.numbers else normal_form(text)
        words = form.split()
        if len(words) == 1 or form in self.own:
            return Spoken(text, *self._word(form))
        parts = [self._word(word) for word in words]
        choices = [self._in_phrase(w, sounds) for w, (sounds, _) in zip(words, parts, strict=True)]
        joined = map(b"".join, islice(product(*filter(None, choices)), _MOST_PRONUNCIATIONS))
        return Spoken(text, list(filter(None, joined)), any(guessed for _, guessed in parts))

    def require(self, text: str, field: str) -> Spoken:
        spoken = self.hear(text)
        if not spoken.sounds:
            raise InvalidInput(f"{field}: {text!r} has no English letters to pronounce")
        return spoken

    def in_accent(self, sounds: Iterable[Sound]) -> list[Sound]:
        return list(map(non_rhotic, sounds) if self.accent == "non_rhotic" else sounds)

    def _word(self, word: str) -> tuple[list[Sound], bool]:
        vocabulary = self.pronouncer.vocabulary
        number, look_up = vocabulary.numbers.get(word), vocabulary.look_up
        if word in self.own:
            return self.in_accent([*self.own[word], *look_up(word)]), False
        if number is not None:
            return vocabulary.sounds_of(number, self.accent), bool(vocabulary.guessed[number])
        if known := look_up(word):
            return self.in_accent(known), False
        pieces = [_DIGITS[int(p)] if p.isdigit() else p for p in re.findall(r"[0-9]|[a-z']+", word)]
        guess = b"".join((look_up(piece) or [self.pronouncer.guess(piece)])[0] for piece in pieces)
        return self.in_accent(filter(None, [guess])), True

    def _in_phrase(self, word: str, sounds: list[Sound]) -> list[Sound]:
        vocabulary = self.pronouncer.vocabulary
        number = vocabulary.numbers.get(word)
        if number is None or vocabulary.frequency[number] < _WEAK_WORD_ZIPF:
            return sounds
        return list(dict.fromkeys([*sounds, *(bare(s) for s in sounds if len(stresses(s)) == 1)]))
