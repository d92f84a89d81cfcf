"""The answers to each phonetic query."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import islice

from punwright.handlers import Result
from punwright.lexicon.vectors import WordVectors
from punwright.models.store import ModelStore
from punwright.schemas import phonetic as schemas
from punwright.text import words_of
from punwright_phonetic.blends import Blender
from punwright_phonetic.categories.members import Categories
from punwright_phonetic.costs import overlap_scoring, read_weights
from punwright_phonetic.domains import endings, find_domains
from punwright_phonetic.methods import METHODS
from punwright_phonetic.pairs import PairFinder
from punwright_phonetic.phonemes import Sound, spell_out
from punwright_phonetic.pronouncer import (
    Ear,
    Pronouncer,
    Spoken,
    normal_form,
    read_own_pronunciations,
)
from punwright_phonetic.sound_alikes import SoundAlikes
from punwright_phonetic.sound_filters import SoundFilter
from punwright_phonetic.spelling import Speller
from punwright_phonetic.suggest.swaps import Swapper
from punwright_phonetic.suggest.topic import TopicWords
from punwright_phonetic.targets import Targets
from punwright_phonetic.vocabulary import Vocabulary

# Filters choose among this many members; further down, a list is no longer about its category.
_MEMBERS_FILTERED = 1_500
_DOMAIN_MEMBERS = 300
_ECHOES_PER_WORD = 8
_LONGEST_ECHOED_WORD = 30
_PLAIN = schemas.WordFilters()

Scored = list[tuple[Spoken, float]]


class PhoneticService:
    def __init__(self, store: ModelStore) -> None:
        folder = store.default("sounds").folder
        speller = Speller(folder)
        self._vocabulary = Vocabulary(folder)
        self._methods = {name: method(folder) for name, method in METHODS.items()}
        own = read_own_pronunciations(store.settings.pronunciations)
        self._pronouncer = Pronouncer(self._vocabulary, speller, own)
        self._sound_alikes = SoundAlikes(folder, self._vocabulary, self._methods)
        self._blender = Blender(
            overlap_scoring(read_weights(folder)),
            speller.letter_sounds,
            self._vocabulary.words[: self._vocabulary.searchable],
        )
        vectors = WordVectors(store.default("vectors").folder)
        self._categories = Categories(folder / "categories", vectors, self._vocabulary)
        self._pairs = PairFinder(self._vocabulary, vectors)
        topics = TopicWords(self._categories, vectors, self._vocabulary)
        ear, aligned = self._pronouncer.ear(_PLAIN), self._methods["aligned"]
        self.swapper = Swapper(topics, ear, aligned, self._blender, vectors)
        self._targets = lru_cache(1_000)(Targets(self._pronouncer, self._sound_alikes).find)
        self.echoes_of = lru_cache(30_000)(self._find_echoes)

    def related(self, query: schemas.RelatedQuery) -> Result:
        ear = self._pronouncer.ear(query)
        members = self._members(query.category, "category", query.limit, query, ear)
        return {"results": _listed(members)}

    def search(self, query: schemas.SearchQuery) -> Result:
        ear = self._pronouncer.ear(query)
        return {"results": _scored(self._sound_alikes.commonest(ear, query, query.limit))}

    def sounds_like(self, query: schemas.SoundsLikeQuery) -> Result:
        ear = self._pronouncer.ear(query)
        spoken = ear.require(query.word, "word")
        return {
            "results": _scored(
                self._sound_alikes.find(spoken, ear, query.method, query, query.limit)
            ),
            "pronunciations": [_pronunciation(spoken, sound) for sound in spoken.sounds],
            "guessed": spoken.guessed,
        }

    def similarity(self, query: schemas.SimilarityQuery) -> Result:
        ear = self._pronouncer.ear(query)
        a, b = ear.require(query.a, "a"), ear.require(query.b, "b")
        scores = self._methods[query.method].similarity(a.sounds, b.sounds)
        row, column = divmod(int(scores.argmax()), len(b.sounds))
        return {
            "score": round(float(scores[row, column]), 4),
            "a": _pronunciation(a, a.sounds[row]),
            "b": _pronunciation(b, b.sounds[column]),
            "guessed": a.guessed or b.guessed,
        }

    def pairs(self, query: schemas.PairsQuery) -> Result:
        ear = self._pronouncer.ear(query)
        given = {"left": (query.left, query.left_words), "right": (query.right, query.right_words)}
        lists = {}
        for side, (category, words) in given.items():
            is_filtered = query.filter_side in (side, "both")
            filters = query if is_filtered else schemas.WordFilters(offensive=query.offensive)
            lists[side] = (
                self._members(category, side, query.list_size, filters, ear)
                if category
                else _own_list(words, f"{side}_words", filters, ear)
            )
        sides = dict(lists)
        if query.pin:
            empty = next((side for side, sources in given.items() if not any(sources)), None)
            side = query.pin_side or empty or _side_of(query.pin, lists)
            sides[side] = [(ear.require(query.pin, "pin"), 1.0)]

        method = self._methods[query.method]
        found = self._pairs.best(sides["left"], sides["right"], method, query.limit)
        results = [
            {"left": pair.left.text, "right": pair.right.text, "score": round(pair.score, 4)}
            | self._blender.describe(pair.left, pair.left_sound, pair.right, pair.right_sound)
            for pair in found
        ]
        return {side: _listed(members) for side, members in lists.items()} | {"results": results}

    def domains(self, query: schemas.DomainsQuery) -> Result:
        ear = self._pronouncer.ear(query)
        members = (
            self._members(query.category, "category", _DOMAIN_MEMBERS, query, ear)
            if query.category
            else _own_list(query.words, "words", query, ear)
        )
        known = endings(restricted=query.restricted, offensive=query.offensive)
        method = self._methods[query.method]
        return {"results": find_domains(members, known, ear, self._pairs, method, query.limit)}

    def echoes(self, texts: list[str]) -> list[Result]:
        return [
            {"words": {word: self.echoes_of(word) for word in words_of(text)}} for text in texts
        ]

    def targets(self, queries: list[dict[str, str]]) -> list[Result]:
        return [{"targets": self._targets(**query)} for query in queries]

    def _find_echoes(self, word: str) -> list[Result]:
        ear = self._pronouncer.ear(_PLAIN)
        if len(word) > _LONGEST_ECHOED_WORD or not (spoken := ear.hear(word)).sounds:
            return []
        return _scored(self._sound_alikes.find(spoken, ear, "aligned", _PLAIN, _ECHOES_PER_WORD))

    def _members(
        self, category: str, field: str, limit: int, filters: schemas.WordFilters, ear: Ear
    ) -> Scored:
        wanted, vocabulary = SoundFilter(filters, ear), self._vocabulary
        depth = max(limit + limit // 2 + 50, _MEMBERS_FILTERED * wanted.is_set)
        members = (
            (ear.hear(word), score)
            for word, score in self._categories.members(category, field, depth)
            if filters.offensive or not vocabulary.offensive[vocabulary.numbers[word]]
        )
        return (
            wanted.select(list(members))[:limit] if wanted.is_set else list(islice(members, limit))
        )


def _own_list(words: Sequence[str], field: str, filters: schemas.WordFilters, ear: Ear) -> Scored:
    """The user asked for these words by name, so none is too offensive."""
    return SoundFilter(filters, ear).select(
        [(ear.require(w, field), 1.0) for w in dict.fromkeys(words)]
    )


def _side_of(pin: str, lists: dict[str, Scored]) -> str:
    """The side whose list ranks the pin higher, else the left."""
    form = normal_form(pin)
    return max(
        lists,
        key=lambda side: max((s for w, s in lists[side] if w.text.lower() == form), default=-1),
    )


def _pronunciation(spoken: Spoken, sound: Sound) -> Result:
    return {"phonemes": spell_out(sound), "guessed": spoken.guessed}


def _listed(members: Scored) -> list[Result]:
    return _scored((spoken.text, score) for spoken, score in members)


def _scored(words: Iterable[tuple[str, float]]) -> list[Result]:
    return [{"word": word, "score": round(score, 4)} for word, score in words]
