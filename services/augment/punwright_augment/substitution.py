"""Swapping or dropping words, and leaving every other character of the text as it was."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from punwright.text import match_case, with_article_fixed
from punwright_augment.service import Draft, Source

_SWAPPED_SHARE = 0.3
_TRIES_PER_VARIANT = 8

Change = tuple[int, int, str]


@dataclass(frozen=True)
class Slot:
    """A word that may be swapped, and its inflected replacements, best first."""

    start: int
    end: int
    choices: Sequence[str]


def most_swaps(words: int) -> int:
    return max(1, round(words * _SWAPPED_SHARE))


def substitutions(source: Source, slots: Sequence[Slot], n: int, model: str) -> Iterator[Draft]:
    rng = source.rng

    def change(slot: Slot) -> Change:
        (word,) = rng.choices(
            slot.choices, [1 / (rank + 1) ** 2 for rank in range(len(slot.choices))]
        )
        return slot.start, slot.end, match_case(word, source.text[slot.start : slot.end])

    for _ in range(n * _TRIES_PER_VARIANT if slots else 0):
        chosen = rng.sample(slots, rng.randint(1, most_swaps(len(slots))))
        if text := changed(source, map(change, chosen)):
            yield Draft(text, model)


def changed(source: Source, changes: Iterable[Change]) -> str | None:
    """The text with each span replaced, or None if a protected `a` would have to become `an`."""
    text = source.text
    for start, end, new in sorted(changes, reverse=True):
        before, rest = text[:start], new + text[end:]
        text = with_article_fixed(before, rest)
        if text != before + rest and source.touches(len(before.rstrip()) - 1, len(before.rstrip())):
            return None
    return text
