"""Which of WordNet's groups a category's name, or its examples, point to."""

from collections.abc import Mapping, Sequence

import numpy as np

from punwright.lexicon.vectors import WordVectors
from punwright_phonetic.arrays import Array, best_first
from punwright_phonetic.categories.tables import NOUN, Tables, phrase_vector, unit

# Weights against the cosine between the name and a group's own names and gloss.
_CENTRE, _COHERENCE, _SIZE, _IS_NOUN = 0.6, 0.5, 0.04, 0.1
_SENSE_SHARE, _HEAD = 0.3, 0.4
# A group as vast as `state` or `thing` is seldom what is meant.
_VAST, _VAST_SIZE, _AMPLE_SIZE = 0.15, 3000, 300
# A group this much worse than the best counts 1/e as much.
_CLOSE_CALL = 0.03
_MOST_GROUPS = 4


class GroupFinder:
    def __init__(self, tables: Tables, vectors: WordVectors, bases: Mapping[str, str]) -> None:
        self._tables = tables
        self._vectors = vectors
        self._bases = bases
        sizes = tables.group_sizes
        self._merit = (
            _COHERENCE * tables.group_coherence
            + _SIZE * np.log1p(np.minimum(sizes, _AMPLE_SIZE))
            + _IS_NOUN * (tables.group_pos == NOUN)
            - _VAST * (sizes > _VAST_SIZE)
        )

    def named(self, words: Sequence[str]) -> list[tuple[int, float]]:
        """The groups with exactly this name, each with its share of the name's uses."""
        names = (" ".join([*words[:-1], last]) for last in (self.singular(words[-1]), words[-1]))
        return next(filter(None, map(self._tables.groups.get, names)), [])

    def meant(self, words: Sequence[str], head: str) -> tuple[Array, Array]:
        """The likeliest groups, best first, and a weight for each."""
        tables = self._tables
        query = phrase_vector(words, self._vectors)
        if (named := self.named(words)) or len(words) == 1:
            groups = np.array([group for group, _ in named], int)
            bonus = _SENSE_SHARE * np.sqrt([share for _, share in named])
        else:
            groups = np.flatnonzero(tables.group_pos == NOUN)
            row = tables.describers.get(self.singular(head))
            bonus = np.zeros(len(groups))
            if row is not None:
                bonus += _HEAD * tables.headed[[row]].toarray()[0, groups]
        # The members of `landscape features` are like a landscape, and not like a feature.
        topic = unit(query + phrase_vector([word for word in words if word != head], self._vectors))
        fit = tables.group_labels[groups] @ query + _CENTRE * tables.group_centres[groups] @ topic
        fit += self._merit[groups] + bonus
        best = best_first(fit, _MOST_GROUPS)
        return groups[best], np.exp((fit[best] - fit[best[:1]]) / _CLOSE_CALL)

    def holding(self, examples: Sequence[str]) -> int | None:
        """A small group that holds most of the examples in their usual senses."""
        tables = self._tables
        numbers = [
            n for n in map(tables.numbers.get, map(self.singular, examples)) if n is not None
        ]
        shares = tables.kinds[:, numbers].toarray()
        held = (shares > 0).sum(1)
        query = phrase_vector(" ".join(examples).split(), self._vectors)
        fit = held + np.sqrt(shares).sum(1) / 2 - np.log1p(tables.group_sizes) / 4
        group = int(np.argmax(fit + 2 * (tables.group_centres @ query)))
        return group if held[group] >= max(2, len(examples) / 2) else None

    def singular(self, word: str) -> str:
        # WordNet would also take `building` back to `build`, and `cooler` to `cool`.
        return word if word.endswith(("ing", "ed", "er", "est")) else self._bases.get(word, word)
