"""From a category's name to the words that WordNet files under it."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from punwright.lexicon.vectors import WordVectors
from punwright_phonetic.arrays import Array, best_first
from punwright_phonetic.categories.groups import GroupFinder
from punwright_phonetic.categories.tables import ADJECTIVE, NOUN, Tables, phrase_vector

_ARTICLE = "(?:an? |the )?"
_KIND_OF = re.compile(rf"{_ARTICLE}(?:(?:type|kind|sort|article|piece|breed)s? of {_ARTICLE})?")
_PART_OF = re.compile(rf"(?:part|member)s? of {_ARTICLE}(.+)|(.+) parts?")
_NEGATED = re.compile(r"non ?(\w+ (\w+))")
_FIRST_NAMES = re.compile(
    r"(?:(?:(?P<female>girl|female|woman|women)|(?P<male>boy|male|man|men)|baby|people|person)"
    r"(?:'?s)? )?(?:first |given )?names?"
)
_LINKS = {"of", "to", "for", "in", "on", "with", "that", "from", "used"}
_MOST_JOINED = 4
_DESCRIBERS_TRIED = 6
# What is left of a word's membership when no gloss connects it with the modifiers.
_UNDESCRIBED = 0.05
_LEAST_SCALE = 0.3
_LEAST_WHOLE_SHARE = 0.2


@dataclass(frozen=True)
class Seeds:
    # How surely each word is a member, up to 1. Below 0, there is evidence against it.
    membership: Array
    part_of_speech: int | None = None
    # True when the list is complete, so that nothing else should join it.
    is_closed: bool = False


class SeedFinder:
    def __init__(self, tables: Tables, vectors: WordVectors, bases: Mapping[str, str]) -> None:
        self._tables = tables
        self._vectors = vectors
        self._groups = GroupFinder(tables, vectors, bases)
        self._describers = vectors.matrix[[vectors.rows[word] for word in tables.describers]]
        self._nothing = np.zeros(len(tables.words), np.float32)

    def of_name(self, name: str) -> list[Seeds]:
        """Several sets for a category that joins several, as `fruit and nuts` does."""
        name = _KIND_OF.sub("", name, 1) or name
        if (match := _FIRST_NAMES.fullmatch(name)) and (names := self._tables.first_names):
            return [self._closed(names[sex]) for sex in [s for s in names if match[s]] or names]
        if self._groups.named(name.split()):
            return [self._of_phrase(name.split())]
        return list(map(self._of_one_name, re.split(" or | and ", name, maxsplit=_MOST_JOINED - 1)))

    def _of_one_name(self, name: str) -> Seeds:
        if (match := _NEGATED.fullmatch(name)) and (
            opposite := self._groups.named(match[1].split())
        ):
            whole = self._of_phrase([match[2]]).membership
            return Seeds(whole - 2 * self._kinds(opposite[0][0]), NOUN)
        if match := _PART_OF.fullmatch(name):
            words = (match[1] or match[2]).split()
            # Where WordNet lists no parts or members, kinds are the next best thing.
            return (
                Seeds(parts, NOUN)
                if (parts := self._parts(words)).any()
                else self._of_phrase(words)
            )
        return self._of_phrase(name.split())

    def of_examples(self, examples: list[str]) -> Seeds:
        group = self._groups.holding(examples)
        if group is None:
            return Seeds(self._nothing)
        return Seeds(self._kinds(group), self._tables.group_pos[group])

    def _of_phrase(self, words: list[str]) -> Seeds:
        # The head is last in `sea creatures`, and first in `unit of time`.
        head = next((n for n, word in enumerate(words[1:]) if word in _LINKS), len(words) - 1)
        groups, weights = self._groups.meant(words, words[head])
        if not len(groups):
            return Seeds(self._nothing, ADJECTIVE if self._is_adjective(words[head]) else None)
        membership = np.sqrt(weights.astype(np.float32) @ self._tables.kinds[groups])
        modifiers = [word for n, word in enumerate(words) if n != head and word not in _LINKS]
        if modifiers and not self._groups.named(words):
            membership *= self._described_by(modifiers)
        return Seeds(
            membership / max(membership.max(), _LEAST_SCALE), self._tables.group_pos[groups[0]]
        )

    def _kinds(self, group: int) -> Array:
        membership: Array = np.sqrt(self._tables.kinds[[group]].toarray()[0])
        return membership

    def _parts(self, words: list[str]) -> Array:
        named = self._groups.named(words) or self._groups.named(words[-1:])
        wholes = self._groups.meant(words, words[-1])[0][:1].tolist()
        wholes += [group for group, share in named if share > _LEAST_WHOLE_SHARE]
        membership: Array = np.sqrt(self._tables.parts[wholes].toarray().max(0, initial=0))
        for group, _ in self._groups.named([words[-1], "part"]):
            membership = np.maximum(membership, self._kinds(group))
        return membership

    def _described_by(self, modifiers: list[str]) -> Array:
        """High for words whose gloss, or an ancestor's, has a word like the modifiers."""
        likeness = self._describers @ phrase_vector(modifiers, self._vectors)
        rows = best_first(likeness, _DESCRIBERS_TRIED)
        evidence = np.minimum(likeness[rows] ** 2 @ self._tables.described[rows], 1)
        weights: Array = _UNDESCRIBED + evidence * (1 - _UNDESCRIBED)
        return weights

    def _closed(self, numbers: list[int]) -> Seeds:
        membership = self._nothing.copy()
        membership[numbers] = 1
        return Seeds(membership, is_closed=True)

    def _is_adjective(self, word: str) -> bool:
        number = self._tables.numbers.get(word)
        return number is not None and self._tables.part_of_speech[number].argmax() == ADJECTIVE
