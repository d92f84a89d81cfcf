"""The places in a text where another word could go."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise

from punwright.text import canonical, fold, without_placeholders
from punwright_phonetic.blends import Blender
from punwright_phonetic.phonemes import Sound, is_stressed, is_vowel
from punwright_phonetic.pronouncer import Ear

_LONGEST_WORD = 30
# Places kept for one sound: any more would only repeat the same pun.
_PLACES_PER_SOUND = 12
_GRAMMAR_ZIPF = 6.2


@dataclass(frozen=True, slots=True)
class Slot:
    text: str
    start: int
    end: int
    # The word or words that the place lies in.
    host: str
    # How readily a reader would still hear the original, from 0 to 1.
    weight: float
    # How alike the sounds must be.
    least: float


def find_slots(texts: Iterable[str], ear: Ear, blender: Blender) -> dict[Sound, list[Slot]]:
    slots: dict[Sound, list[Slot]] = defaultdict(list)
    for text in dict.fromkeys(texts):
        for sound, slot in _slots(text, ear, blender):
            slots[sound].append(slot)
    return {
        sound: sorted(each, key=lambda slot: -slot.weight)[:_PLACES_PER_SOUND]
        for sound, each in slots.items()
    }


def _slots(text: str, ear: Ear, blender: Blender) -> Iterator[tuple[Sound, Slot]]:
    vocabulary = ear.pronouncer.vocabulary
    words = [
        w for w in canonical(without_placeholders(text)).words if w.end - w.start <= _LONGEST_WORD
    ]
    # With little left around it, nobody can tell what the phrase was.
    framing = min(1, 0.6 + 0.12 * len(words))
    for word in words:
        written = text[word.start : word.end]
        host = fold(written)
        number = vocabulary.numbers.get(host)
        is_grammar = number is not None and vocabulary.frequency[number] > _GRAMMAR_ZIPF
        # A swap of the last word is a punch line.
        weight = framing * (0.8 if is_grammar else 1) * (1 if word is words[-1] else 0.96)
        sounds = ear.hear(host).sounds
        for sound in sounds:
            yield sound, Slot(text, word.start, word.end, host, weight, 0.7 if is_grammar else 0.5)
        if sounds and written.isalpha() and written.isascii():
            letters = blender.first_letters(host, sounds[0])
            for first, last in _parts(sounds[0]):
                start, end = letters[first], letters[last]
                part, rest = host[start:end], host[:start] + host[end:]
                if len(part) > 1 and len(rest) > 2:
                    is_compound = all(map(vocabulary.is_dictionary_word, (part, rest)))
                    share, least = (0.97, 0.55) if is_compound else (0.8, 0.8)
                    slot = Slot(
                        text, word.start + start, word.start + end, host, weight * share, least
                    )
                    yield sounds[0][first:last], slot
    for first_word, second_word in pairwise(words):
        phrase = text[first_word.start : second_word.end]
        if text[first_word.end : second_word.start] == " ":
            slot = Slot(text, first_word.start, second_word.end, fold(phrase), framing * 0.95, 0.75)
            yield from ((sound, slot) for sound in ear.hear(phrase).sounds[:2])


def _parts(sound: Sound) -> Iterator[tuple[int, int]]:
    """The first and the last syllable, if stressed, with each way to share out the consonants."""
    vowels = [place for place, code in enumerate(sound) if is_vowel(code)]
    if len(vowels) > 1:
        if is_stressed(sound[vowels[0]]):
            yield from ((0, end) for end in range(max(vowels[0] + 1, 2), vowels[1] + 1))
        if is_stressed(sound[vowels[-1]]):
            yield from ((start, len(sound)) for start in range(vowels[-2] + 1, vowels[-1]))
