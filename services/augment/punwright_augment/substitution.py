"""Swapping single words, and leaving every other character of the text as it was."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from punwright.text import match_case
from punwright_augment.protection import touches
from punwright_augment.service import Source

_SWAPPED_SHARE = 0.3
_TRIES_PER_VARIANT = 8
_ARTICLE = re.compile(r"(?<![\w'’-])(an?)\s+$", re.IGNORECASE)
_SILENT_H = re.compile(r"h(?:our|onest|ono|eir)")
_CONSONANT_SOUND = re.compile(r"[^aeiou]|eu|ew|onc?e\b|u(?:ni(?![mnd])|[bfkrstv][aeiou]|nanim)")


@dataclass(frozen=True)
class Slot:
    """A word that may be swapped, and its inflected replacements, best first."""

    start: int
    end: int
    choices: Sequence[str]


def substitute(source: Source, slots: Sequence[Slot], n: int) -> list[str]:
    free = [s for s in slots if s.choices and not touches(source.protected, s.start, s.end)]
    variants: dict[str, None] = {}
    for _ in range(n * _TRIES_PER_VARIANT if free else 0):
        count = source.rng.randint(1, max(1, round(len(free) * _SWAPPED_SHARE)))
        chosen = sorted(source.rng.sample(free, count), key=lambda slot: slot.start)
        variants["".join(_pieces(source, chosen))] = None
        if len(variants) == n:
            break
    return list(variants)


def _pieces(source: Source, slots: Sequence[Slot]) -> Iterator[str]:
    text, position = source.text, 0
    for slot in slots:
        weights = [1 / rank for rank in range(1, len(slot.choices) + 1)]
        (word,) = source.rng.choices(slot.choices, weights)
        article = _ARTICLE.search(text, position, slot.start)
        if article and not touches(source.protected, *article.span(1)):
            yield text[position : article.start()]
            shouting = text[slot.start : slot.end].isupper() and article[1].isupper()
            yield match_case(indefinite_article(word), "AN" if shouting else article[1])
            position = article.end(1)
        yield text[position : slot.start]
        yield match_case(word, text[slot.start : slot.end])
        position = slot.end
    yield text[position:]


def indefinite_article(word: str) -> str:
    lower = word.lower()
    return "an" if _SILENT_H.match(lower) or not _CONSONANT_SOUND.match(lower) else "a"
