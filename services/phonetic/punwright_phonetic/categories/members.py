"""A category, as the user typed it, to its list of members."""

from collections.abc import Iterator
from difflib import get_close_matches
from pathlib import Path

import numpy as np

from punwright.errors import InvalidInput
from punwright.lexicon.vectors import WordVectors
from punwright_phonetic.arrays import best_first
from punwright_phonetic.categories.ranking import member_scores
from punwright_phonetic.categories.seeds import SeedFinder
from punwright_phonetic.categories.tables import Tables, phrase_vector
from punwright_phonetic.pronouncer import normal_form
from punwright_phonetic.vocabulary import Vocabulary

_SUGGESTED_FROM = 20_000


class Categories:
    def __init__(self, folder: Path, vectors: WordVectors, vocabulary: Vocabulary) -> None:
        self._tables = Tables(folder)
        self._vectors = vectors
        self._stem = vocabulary.stem
        self._seeds = SeedFinder(self._tables, vectors, vocabulary.bases)

    def members(self, category: str, field: str, count: int) -> Iterator[tuple[str, float]]:
        """Up to `count` members, best first. Commas make the category a list of examples."""
        names = [name for name in map(normal_form, category.split(",")) if name]
        words = [word.removesuffix("'s") for name in names for word in name.split()]
        self._require_known(category, words, field)
        is_examples = len(names) > 1
        sets = [self._seeds.of_examples(names)] if is_examples else self._seeds.of_name(names[0])
        query = phrase_vector(words, self._vectors)
        each = [
            member_scores(self._tables, seeds, query, is_examples=is_examples) for seeds in sets
        ]
        scores = np.max([part / max(part.max(), 1e-6) for part in each], 0)

        label = set() if is_examples else set(map(self._stem, words))
        for number in best_first(scores, count).tolist():
            word = self._tables.words[number]
            if self._stem(word) not in label:
                yield word, max(float(scores[number]), 0)

    def _require_known(self, category: str, words: list[str], field: str) -> None:
        known = [word for word in words if word in self._vectors or word in self._tables.groups]
        unknown = [word for word in words if word not in known and word.isalpha()]
        if unknown or not known:
            word = unknown[0] if unknown else category
            close = get_close_matches(word, self._vectors.words[:_SUGGESTED_FROM], 5, 0.7)
            advice = f"did you mean {', '.join(close)}?" if close else "try `fish`, or `red, blue`"
            raise InvalidInput(f"{field}: {word!r} is not a known word; {advice}")
