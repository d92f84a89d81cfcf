"""The words that the service can offer, with their sounds, as the index holds them."""

import json
from functools import lru_cache
from pathlib import Path
from typing import get_args

import snowballstemmer

from punwright.schemas.phonetic import Accent
from punwright_phonetic.arrays import load_arrays
from punwright_phonetic.phonemes import Sound

WORDS_FILE = "words.json"
# Only words this common are joined into phrases.
LEAST_PHRASE_ZIPF = 3.5
_LEAST_PART_ZIPF = 3.0
_STEMMER = snowballstemmer.stemmer("english")


class Vocabulary:
    """Words are known by number. The first `searchable` of them are offered as sound-alikes."""

    def __init__(self, folder: Path) -> None:
        stored = json.loads((folder / WORDS_FILE).read_text("utf-8"))
        self.words: list[str] = stored["words"]
        self.searchable: int = stored["searchable"]
        # For each inflected word, its dictionary form.
        self.bases: dict[str, str] = stored["bases"]
        self.word_pairs = frozenset(stored["word_pairs"])
        self.numbers = {word: number for number, word in enumerate(self.words)}
        self._stems = stored["stems"]

        arrays = load_arrays(folder / "words")
        self.frequency, self.rarity = arrays["frequency"], arrays["rarity"]
        self.offensive, self.guessed = arrays["offensive"], arrays["guessed"]
        self._ordinary = arrays["ordinary"]
        # A word's pronunciations are neighbours, from `starts[n]` to `starts[n + 1]`.
        self.starts, self.owners = arrays["starts"], arrays["owners"]
        self.sounds = {accent: arrays[accent] for accent in get_args(Accent)}
        self._dictionary = load_arrays(folder / "dictionary")

    def look_up(self, word: str) -> list[Sound]:
        """From the whole of CMUdict, with its surnames and rare words."""
        words, key = self._dictionary["words"], word.encode()
        # NumPy would copy the whole list to compare it with a longer word.
        if len(key) > words.itemsize:
            return []
        first, end = words.searchsorted(key), words.searchsorted(key, "right")
        return list(self._dictionary["sounds"][first:end].tolist())

    def sounds_of(self, number: int, accent: Accent) -> list[Sound]:
        return list(self.sounds[accent][self.starts[number] : self.starts[number + 1]].tolist())

    def stem(self, word: str) -> str:
        """The same for a word's inflections and plain derivations."""
        number = self.numbers.get(word)
        return stem_of(word) if number is None else str(self._stems[number])

    def is_dictionary_word(self, word: str) -> bool:
        number = self.numbers.get(word, self.searchable)
        return number < self.searchable and bool(self._ordinary[number])

    def are_kin(self, a: str, b: str) -> bool:
        """True if one word is the other with a further word joined on, as in `catfish`."""
        part, whole = sorted((a, b), key=len)
        part = self.bases.get(part, part)
        rest = whole.removeprefix(part) if whole.startswith(part) else whole.removesuffix(part)
        return (
            2 < len(rest) < len(whole)
            and self.is_dictionary_word(rest)
            and self.frequency[self.numbers[rest]] >= _LEAST_PART_ZIPF
        )


@lru_cache(10_000)
def stem_of(word: str) -> str:
    return str(_STEMMER.stemWord(word))
