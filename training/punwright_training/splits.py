"""Keeping a text on one side of a split, together with its variants and near-duplicates."""

import math
import random
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence

from punwright.errors import InvalidInput
from punwright.text import text_key, words_of
from punwright_training.examples import E

# Of the longer text's words. Two jokes in one template share up to about three quarters.
_SHARED_WORDS = 0.8


class Lookalikes:
    """Finds the texts that are the same as a given one, or nearly."""

    def __init__(self, texts: Iterable[str]) -> None:
        self._bags: list[frozenset[str]] = []
        self._by_key: dict[str, int] = {}
        for text in texts:
            if self._by_key.setdefault(text_key(text), len(self._bags)) == len(self._bags):
                self._bags.append(frozenset(words_of(text)))
        self._counts = Counter(word for bag in self._bags for word in bag)
        self._by_word = defaultdict(list)
        for number, bag in enumerate(self._bags):
            for word in self._rarest(bag):
                self._by_word[word].append(number)

    def like(self, text: str) -> Iterator[int]:
        """A number for each of the distinct texts that this one resembles."""
        if (same := self._by_key.get(text_key(text))) is not None:
            yield same
        bag = frozenset(words_of(text))
        for number in {n for word in self._rarest(bag) for n in self._by_word.get(word, ())}:
            other = self._bags[number]
            if len(bag & other) >= _SHARED_WORDS * max(len(bag), len(other)):
                yield number

    def __contains__(self, text: str) -> bool:
        return next(self.like(text), None) is not None

    def _rarest(self, bag: frozenset[str]) -> list[str]:
        """Two bags that share enough words share one of these, so no others need an index."""
        spare = len(bag) - math.floor(_SHARED_WORDS * len(bag))
        return sorted(bag, key=lambda word: (self._counts[word], word))[: spare + 1]


def without(examples: Sequence[E], held_out: Lookalikes) -> list[E]:
    """A held-out text takes the variants that were made from it along."""
    barred = [any(text in held_out for text in example.texts) for example in examples]
    families = {e.family for e, bar in zip(examples, barred, strict=True) if bar} - {None}
    return [e for e, bar in zip(examples, barred, strict=True) if not (bar or e.family in families)]


def folds(examples: Sequence[E], count: int, seed: int) -> list[list[E]]:
    groups = _groups(examples)
    if len(groups) < count:
        raise InvalidInput(f"{len(groups)} distinct texts are too few to split {count} ways")
    random.Random(seed).shuffle(groups)
    parts: list[list[E]] = [[] for _ in range(count)]
    for group in groups:
        min(parts, key=len).extend(group)
    return parts


def _groups(examples: Sequence[E]) -> list[list[E]]:
    from scipy.cluster.hierarchy import DisjointSet

    index = Lookalikes(text for example in examples for text in example.texts)
    links = DisjointSet(range(len(examples)))
    first: dict[int | str, int] = {}
    for place, example in enumerate(examples):
        ties: set[int | str] = {n for text in example.texts for n in index.like(text)}
        for tie in ties | ({example.family} if example.family else set()):
            links.merge(place, first.setdefault(tie, place))
    return [[examples[place] for place in sorted(group)] for group in links.subsets()]
