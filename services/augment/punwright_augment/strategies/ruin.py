"""Hard negatives: the text with its pun word replaced, so that it only looks like a joke."""

import math
from collections.abc import Iterator
from itertools import chain, zip_longest

from punwright.text import fold, match_case, words_of
from punwright_augment.service import Draft, Source
from punwright_augment.substitution import changed
from punwright_augment.tagging import OpenWord
from punwright_augment.word_tools import WordTools, is_plain

_RANDOM_RANKS = range(1_000, 12_000)
_RANDOM_TRIES = 200
_LEAST_RELATED_COSINE, _LEAST_TOPIC_COSINE = 0.4, 0.27
# In log probability.
_LEAST_FIT, _TOPIC_WEIGHT = -10.5, 8


class Ruin:
    shortfall = "the pun word is protected, or has few replacements of the kinds asked for"

    def __init__(self, tools: WordTools) -> None:
        self._tools = tools

    def vary(self, source: Source, n: int) -> Iterator[Draft]:
        """One replacement of each kind in turn. Another use of the pun word is left as it is."""
        if source.pun is None or source.touches(*source.pun):
            return
        word = self._tools.tagger.word_at(source.text, source.pun)
        kinds = list(source.extra["kinds"])
        source.rng.shuffle(kinds)
        lines = [self._drafts(source, word, kind) for kind in kinds]
        yield from filter(None, chain.from_iterable(zip_longest(*lines)))

    def _drafts(self, source: Source, word: OpenWord, kind: str) -> Iterator[Draft]:
        tools, written = self._tools, source.text[word.start : word.end]
        alikes = [each["word"] for each in source.extra["sounds_like"]]
        model, replacements = {
            "plausible": (tools.masked_lm.name, self._plausible),
            "on_topic": (tools.masked_lm.name, self._on_topic),
            "synonym": (tools.wordnet_name, self._synonyms),
            "related": (tools.vectors_name, self._related),
            # The nearest sound-alike is often the target, which would leave the joke standing.
            "sound_alike": ("aligned", lambda *_: filter(is_plain, alikes[1:])),
            "random": (tools.vectors_name, self._random),
        }[kind]
        for new in replacements(source, word):
            is_own = new in (fold(written), *alikes[:1]) or new.startswith(word.lemma)
            text = changed(source, [(word.start, word.end, match_case(new, written))])
            if text and not is_own:
                yield Draft(text, model, kind)

    def _plausible(self, source: Source, word: OpenWord) -> Iterator[str]:
        (gap,) = self._tools.gaps([(source.text, (word.start, word.end))])
        return (
            guess
            for guess in gap.guesses
            if is_plain(guess) and self._tools.wordnet.morphy(guess, word.pos)
        )

    def _on_topic(self, source: Source, word: OpenWord) -> Iterator[str]:
        """Words that suit both the place and the subject, and have few meanings to play on."""
        tools = self._tools
        subjects = [w.lemma for w in tools.tagger.open_words(source.text) if w.start != word.start]
        near = (n for lemma in subjects for n in tools.neighbours(lemma, _LEAST_RELATED_COSINE))
        forms = tools.inflected(word, (n for n in near if tools.wordnet.is_entry(n, word.pos)))
        present = {*words_of(source.text), *subjects}
        words = [
            w for w in dict.fromkeys([*self._plausible(source, word), *forms]) if w not in present
        ]
        if not (subjects and words):
            return
        (gap,) = tools.gaps([(source.text, (word.start, word.end))])
        nearness = (tools.vectors.centred(words) @ tools.vectors.centred(subjects).T).max(1)
        merits = {
            w: tools.masked_lm.fit(gap, w)
            + _TOPIC_WEIGHT * cosine
            - math.log1p(tools.wordnet.sense_count(w))
            for w, cosine in zip(words, nearness.tolist(), strict=True)
            if cosine >= _LEAST_TOPIC_COSINE and tools.masked_lm.fit(gap, w) >= _LEAST_FIT
        }
        yield from sorted(merits, key=lambda w: -merits[w])

    def _synonyms(self, source: Source, word: OpenWord) -> Iterator[str]:
        return self._tools.inflected(word, self._tools.synonyms(word.lemma, word.pos, 0))

    def _related(self, source: Source, word: OpenWord) -> Iterator[str]:
        """Words that stay on the joke's topic, so that only the double meaning goes."""
        near = self._tools.neighbours(word.lemma, _LEAST_RELATED_COSINE)
        return self._tools.inflected(
            word, (w for w in near if self._tools.wordnet.is_entry(w, word.pos))
        )

    def _random(self, source: Source, word: OpenWord) -> Iterator[str]:
        tools = self._tools
        pool = tools.vectors.words[_RANDOM_RANKS.start : _RANDOM_RANKS.stop] or tools.vectors.words
        drawn = source.rng.choices(pool, k=_RANDOM_TRIES)
        usable = (
            w
            for w in drawn
            if (senses := tools.wordnet.lemmas(w, word.pos)) and senses[0].name() == w
        )
        return tools.inflected(word, usable)
