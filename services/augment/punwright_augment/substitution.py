"""Swapping or dropping words, and leaving every other character of the text as it was."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from punwright.text import match_case
from punwright_augment.service import Draft, Source

_SWAPPED_SHARE = 0.3
_TRIES_PER_VARIANT = 8
_ARTICLE = re.compile(r"(?<![\w'’-])(an?)\s+$", re.IGNORECASE)
_SILENT_H = re.compile(r"h(?:our|onest|ono|eir)")
_CONSONANT_SOUND = re.compile(r"[^aeiou]|eu|ew|onc?e\b|u(?:ni(?![mnd])|[bfkrstv][aeiou]|nanim)")

Change = tuple[int, int, str]


@dataclass(frozen=True)
class Slot:
    """A word that may be swapped, and its inflected replacements, best first."""

    start: int
    end: int
    choices: Sequence[str]


def substitutions(source: Source, slots: Sequence[Slot], n: int, model: str) -> Iterator[Draft]:
    free, rng = [slot for slot in slots if slot.choices], source.rng

    def change(slot: Slot) -> Change:
        (word,) = rng.choices(
            slot.choices, [1 / (rank + 1) ** 2 for rank in range(len(slot.choices))]
        )
        return slot.start, slot.end, match_case(word, source.text[slot.start : slot.end])

    for _ in range(n * _TRIES_PER_VARIANT if free else 0):
        chosen = rng.sample(free, rng.randint(1, max(1, round(len(free) * _SWAPPED_SHARE))))
        if text := changed(source, map(change, chosen)):
            yield Draft(text, model)


def changed(source: Source, changes: Iterable[Change]) -> str | None:
    """The text with each span replaced, or None if a protected `a` would have to become `an`."""
    text = source.text
    for start, end, new in sorted(changes, reverse=True):
        rest = new + text[end:]
        article = _ARTICLE.search(text, 0, start)
        if article and (fitting := _article_for(rest)) != article[1].lower():
            if source.touches(*article.span(1)):
                return None
            model = "AN" if article[1].isupper() and rest[:2].isupper() else article[1]
            start, rest = (
                article.start(),
                match_case(fitting, model) + text[article.end(1) : start] + rest,
            )
        text = text[:start] + rest
    return text


def _article_for(following: str) -> str:
    lower = following.lower()
    return "an" if _SILENT_H.match(lower) or not _CONSONANT_SOUND.match(lower) else "a"
