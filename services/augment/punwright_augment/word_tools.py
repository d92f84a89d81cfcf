"""The lexicons and models that the word-level strategies share."""

from collections.abc import Callable, Generator, Iterable, Iterator
from functools import lru_cache
from itertools import islice

import numpy as np
from wordfreq import zipf_frequency

from punwright.lexicon.offensive import is_offensive
from punwright.lexicon.vectors import WordVectors
from punwright.lexicon.wordnet import Synset, WordNet
from punwright.models.store import ModelStore
from punwright.runtime.masked_lm import Gap, MaskedLM
from punwright.text import Span, words_of
from punwright_augment.service import Ask, Source
from punwright_augment.substitution import Slot, most_swaps
from punwright_augment.tagging import OpenWord, Tagger

_LEAST_ZIPF = 2.8
# In log probability. A word far likelier than its replacement is part of a set phrase.
_GREATEST_FALL, _LEAST_LIKELY = 3.5, -9.5
_MOST_CHOICES = 5
_MOST_SLOTS = 12
# Words are stored commonest first, and rarer ones would be refused as replacements.
_SEARCHED_WORDS = 30_000
_NEIGHBOURS = 12

Proposer = Callable[[OpenWord, Gap], Iterable[str]]


class WordTools:
    def __init__(self, store: ModelStore) -> None:
        wordnet, vectors = store.default("wordnet"), store.default("vectors")
        self.wordnet, self.wordnet_name = WordNet(wordnet.folder), wordnet.name
        self.vectors, self.vectors_name = WordVectors(vectors.folder), vectors.name
        self.tagger = Tagger(store.default("tagger").folder)
        self.masked_lm = MaskedLM(store.default("masked_lm"), store.settings)
        self.sense_shares = lru_cache(50_000)(self._sense_shares)
        self.contrasts = lru_cache(50_000)(self._contrasts)
        self.neighbours = lru_cache(50_000)(self._neighbours)
        self._recent_gaps = lru_cache(128)(self.masked_lm.gaps)

    def gaps(self, places: list[tuple[str, Span]]) -> list[Gap]:
        """With a seed, three strategies ask about the same places of one text, in turn."""
        return (self._recent_gaps if len(places) <= 2 else self.masked_lm.gaps)(tuple(places))

    def slots(self, source: Source, propose: Proposer, n: int) -> Generator[Ask, None, list[Slot]]:
        """Free words for `n` variants, with the proposed lemmas that read well in their places."""
        words = [
            word
            for word in self.tagger.open_words(source.text)
            if not source.touches(word.start, word.end)
            and not any(map(self.wordnet.is_entry, word.pairs))
        ][:_MOST_SLOTS]
        # The model is asked about two words at a time, and only until enough have been found.
        pairs = [words[start : start + 2] for start in range(0, len(words), 2)]
        source.rng.shuffle(pairs)
        present, slots = set(words_of(source.text)), list[Slot]()
        while pairs and len(slots) < n * most_swaps(len(words)):
            yield (ask := Ask(self.gaps, [(source.text, (w.start, w.end)) for w in pairs[-1]]))
            for word, gap in zip(pairs.pop(), ask.answers, strict=True):
                own_fit = self.masked_lm.fit(gap, source.text[word.start : word.end].lower())
                least = max(own_fit - _GREATEST_FALL, _LEAST_LIKELY)
                forms = (f for f in self.inflected(word, propose(word, gap)) if f not in present)
                fitting = (form for form in forms if self.masked_lm.fit(gap, form) >= least)
                if choices := list(islice(fitting, _MOST_CHOICES)):
                    slots.append(Slot(word.start, word.end, choices))
        return slots

    def inflected(self, word: OpenWord, lemmas: Iterable[str]) -> Iterator[str]:
        for lemma in dict.fromkeys(lemmas):
            if lemma != word.lemma and is_plain(lemma) and (form := word.inflect(lemma)):
                yield form

    def cosine(self, a: str, b: str) -> float:
        vectors = self.vectors
        return float(vectors[a] @ vectors[b]) if a in vectors and b in vectors else 0.0

    def synonyms(self, lemma: str, pos: str, least_share: float) -> list[str]:
        """Words that commonly have a sense which this word commonly has, surest first."""
        scores: dict[str, float] = {}
        for synset, share in self.sense_shares(lemma, pos).items():
            for name in synset.lemma_names():
                other = self.sense_shares(name, pos).get(synset, 0)
                if min(share, other) >= least_share:
                    scores[name] = max(share * other, scores.get(name, 0))
        return sorted(scores, key=lambda name: (-scores[name], name))

    def can_stand_for(self, other: str, word: OpenWord) -> bool:
        """Opposites are near each other in any model of context, and must not be swapped."""
        is_same_kind = self.wordnet.is_entry(other, word.pos)
        return is_same_kind and other not in self.contrasts(word.lemma, word.pos)

    def _neighbours(self, lemma: str, least_cosine: float) -> list[str]:
        if lemma not in self.vectors:
            return []
        cosines = self.vectors.matrix[:_SEARCHED_WORDS] @ self.vectors[lemma]
        near = np.flatnonzero(cosines >= least_cosine)
        words = (self.vectors.words[row] for row in near[np.argsort(-cosines[near], kind="stable")])
        # `walking` is near `walk`, and is no other word.
        return [word for word in words if not word.startswith(lemma.rstrip("ey"))][:_NEIGHBOURS]

    def _sense_shares(self, lemma: str, pos: str) -> dict[Synset, float]:
        senses = self.wordnet.lemmas(lemma, pos)
        # WordNet's order stands in for counts where its corpus has none.
        weights = [sense.count() + 1 / rank for rank, sense in enumerate(senses, 1)]
        return {s.synset(): w / sum(weights) for s, w in zip(senses, weights, strict=True)}

    def _contrasts(self, lemma: str, pos: str) -> set[str]:
        own = [near for s in self.sense_shares(lemma, pos) for near in (s, *s.similar_tos())]
        opposites = [a.synset() for s in own for sense in s.lemmas() for a in sense.antonyms()]
        return {
            name for s in opposites for near in (s, *s.similar_tos()) for name in near.lemma_names()
        }


def is_plain(word: str) -> bool:
    is_common = zipf_frequency(word, "en") >= _LEAST_ZIPF
    return word.isalpha() and word.islower() and is_common and not is_offensive(word)
