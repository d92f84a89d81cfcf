"""Category lists, sound-alikes and pairs."""

from functools import lru_cache
from itertools import islice, product

import numpy as np
import pronouncing

from punwright.errors import InvalidInput
from punwright.handlers import Result
from punwright.lexicon.offensive import is_offensive
from punwright.lexicon.vectors import WordVectors
from punwright.models.store import ModelStore
from punwright.text import words_of
from punwright_phonetic.methods.ngram import Sound, vectors

_LIST_LENGTH = 200


def _sounds(phrase: str) -> list[Sound]:
    parts = [pronouncing.phones_for_word(word) for word in words_of(phrase)]
    return [tuple(" ".join(each).split()) for each in islice(product(*parts), 16) if each]


def _known_sounds(phrase: str) -> list[Sound]:
    if not (sounds := _sounds(phrase)):
        raise InvalidInput(f"no pronunciation is known for {phrase!r}")
    return sounds


class PhoneticService:
    def __init__(self, store: ModelStore) -> None:
        self._vectors = WordVectors(store.default("vectors").folder)
        self._spoken = [
            (word, sound)
            for word in self._vectors.words
            if not is_offensive(word)
            for sound in _sounds(word)
        ]
        self._matrix = vectors([sound for _, sound in self._spoken]).T.tocsr()
        self._nearest = lru_cache(50_000)(self._find_nearest)

    def related(self, category: str, limit: int) -> Result:
        words = [word for word in words_of(category) if word in self._vectors]
        if not words:
            raise InvalidInput(f"category: {category!r} is not a known word")
        scores = self._vectors.matrix @ np.mean([self._vectors[word] for word in words], 0)
        near = [
            (self._vectors.words[r], float(scores[r])) for r in np.argsort(-scores)[1 : limit * 3]
        ]
        usable = [(w, s) for w, s in near if _sounds(w) and not is_offensive(w)]
        return {"results": [{"word": w, "score": round(s, 4)} for w, s in usable[:limit]]}

    def sounds_like(self, word: str, limit: int, method: str) -> Result:
        _known_sounds(word)
        return {"results": self._nearest(" ".join(words_of(word)), limit)}

    def similarity(self, a: str, b: str, method: str) -> Result:
        scores = vectors(_known_sounds(a)) @ vectors(_known_sounds(b)).T
        return {"score": round(float(scores.max()), 4)}

    def pairs(self, left: str, right: str, pin: str | None, limit: int, method: str) -> Result:
        lists = [self.related(side, _LIST_LENGTH)["results"] for side in (left, right)]
        words = [[pin] if pin else [e["word"] for e in lists[0]], [e["word"] for e in lists[1]]]
        lefts, rights = ([(w, s) for w in side for s in _known_sounds(w)] for side in words)
        scores = (vectors([s for _, s in lefts]) @ vectors([s for _, s in rights]).T).toarray()
        best: dict[tuple[str, str], float] = {}
        for row, column in zip(
            *np.unravel_index(np.argsort(-scores, None), scores.shape), strict=True
        ):
            if len(best) < limit and lefts[row][0] != rights[column][0]:
                best.setdefault((lefts[row][0], rights[column][0]), float(scores[row, column]))
        results = [{"left": a, "right": b, "score": round(s, 4)} for (a, b), s in best.items()]
        return {"left": lists[0], "right": lists[1], "results": results}

    def echoes(self, texts: list[str]) -> list[Result]:
        return [{"words": {w: self._nearest(w, 5) for w in words_of(text)}} for text in texts]

    def _find_nearest(self, word: str, limit: int) -> list[Result]:
        if not (sounds := _sounds(word)):
            return []
        scores = (vectors(sounds) @ self._matrix).toarray().max(0)
        top = np.argpartition(-scores, limit * 4)[: limit * 4]
        best: dict[str, float] = {}
        for row in top[np.lexsort((top, -scores[top]))]:
            if self._spoken[row][0] != word:
                best.setdefault(self._spoken[row][0], round(float(scores[row]), 4))
        return [{"word": w, "score": score} for w, score in islice(best.items(), limit)]
