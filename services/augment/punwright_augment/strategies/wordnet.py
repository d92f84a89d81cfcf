"""Synonyms from WordNet."""

from collections.abc import Sequence
from functools import lru_cache

from wordfreq import zipf_frequency

from punwright.lexicon.offensive import is_offensive
from punwright.lexicon.wordnet import Synset, WordNet
from punwright.models.store import ModelStore
from punwright_augment.service import Source
from punwright_augment.substitution import Slot, substitute
from punwright_augment.tagging import OpenWord, Tagger

# Nothing here tells senses apart, so only a sense that both words commonly have will do.
_LEAST_SENSE_SHARE = 0.25
_LEAST_ZIPF = 2.8


class WordNetSynonyms:
    shortfall = "few of the text's words are free to change and have a common synonym"

    def __init__(self, store: ModelStore) -> None:
        model = store.default("wordnet")
        self.model = model.name
        self._wordnet = WordNet(model.folder)
        self._tagger = Tagger(store.default("tagger").folder)
        self._synonyms = lru_cache(50_000)(self._find_synonyms)

    def vary(self, sources: Sequence[Source], n: int) -> list[list[str]]:
        tagged = self._tagger.open_words([source.text for source in sources])
        return [
            substitute(source, [self._slot(word) for word in words], n)
            for source, words in zip(sources, tagged, strict=True)
        ]

    def _slot(self, word: OpenWord) -> Slot:
        if any(self._wordnet.lemmas(pair) for pair in word.pairs):
            return Slot(word.start, word.end, [])
        forms = map(word.inflect, self._synonyms(word.lemma, word.pos))
        return Slot(word.start, word.end, [form for form in forms if form])

    def _find_synonyms(self, lemma: str, pos: str) -> list[str]:
        scores: dict[str, float] = {}
        for synset, share in self._common_senses(lemma, pos).items():
            for name in synset.lemma_names():
                is_plain = name.isalpha() and name.islower() and not is_offensive(name)
                if is_plain and name != lemma and zipf_frequency(name, "en") >= _LEAST_ZIPF:
                    score = share * self._common_senses(name, pos).get(synset, 0)
                    scores[name] = max(score, scores.get(name, 0))
        return sorted(filter(scores.get, scores), key=lambda name: (-scores[name], name))

    def _common_senses(self, lemma: str, pos: str) -> dict[Synset, float]:
        senses = self._wordnet.lemmas(lemma, pos)
        # WordNet's order stands in for counts where its corpus has none.
        weights = [sense.count() + 1 / rank for rank, sense in enumerate(senses, 1)]
        shares = (weight / sum(weights) for weight in weights)
        return {
            sense.synset(): share
            for sense, share in zip(senses, shares, strict=True)
            if share >= _LEAST_SENSE_SHARE
        }
