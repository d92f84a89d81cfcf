"""Evidence for each of a word's senses, and for each pair of them."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from punwright.lexicon.wordnet import Lemma, WordNet
from punwright.runtime.embedder import Embedder
from punwright.text import words_of
from punwright_classify.explain.ranker import Matrix
from punwright_classify.explain.setting import Judge, Setting
from punwright_classify.explain.targets import phrases_around

_MOST_SENSES = 24
_MOST_MEANINGS_KEPT = 20_000


@dataclass(frozen=True)
class _Meaning:
    gloss: Matrix
    words: list[str]
    # The mean direction of those words.
    centre: Matrix
    # Other words with this sense, or one just above it.
    synonyms: list[str]


class SenseJudge:
    def __init__(self, judge: Judge, wordnet: WordNet, embedder: Embedder) -> None:
        self._judge, self._wordnet, self._embedder = judge, wordnet, embedder
        self._meanings: dict[str, _Meaning] = {}

    def candidates(self, setting: Setting, word: str) -> list[Lemma]:
        """The word's senses, after those of any set phrase that it is part of here."""
        word = word.removesuffix("'s")
        own = self._wordnet.senses(word)[:_MOST_SENSES]
        forms = dict.fromkeys([word, *(sense.name().lower() for sense in own)])
        phrases = (phrase for form in forms for phrase in phrases_around(setting, form))
        fixed = [
            s
            for phrase in filter(self._wordnet.is_entry, phrases)
            for s in self._wordnet.senses(phrase)
        ]
        return list({sense.synset(): sense for sense in fixed[:6] + own}.values())

    def study(self, senses: Sequence[Lemma], settings: Sequence[Setting]) -> Matrix:
        """Embed, in one batch, the senses that are new and the contexts. Returns the latter."""
        if len(self._meanings) > _MOST_MEANINGS_KEPT:
            self._meanings.clear()
        new = {s.key(): s for s in senses if s.key() not in self._meanings}
        glosses = [sense.synset().definition() for sense in new.values()]
        vectors = self._embedder.embed([*glosses, *(setting.context for setting in settings)])
        for (key, sense), gloss, vector in zip(new.items(), glosses, vectors, strict=False):
            synset, own = sense.synset(), sense.name().lower()
            near = [synset, *synset.hypernyms(), *synset.similar_tos()[:2], *synset.topic_domains()]
            names = [name.lower() for each in near for name in each.lemma_names()]
            described = words_of(" ".join([gloss, *names, *synset.examples()]).replace("_", " "))
            words = self._judge.vectors.topic_words(
                w for w in described if not w.startswith(own[:5])
            )[:30]
            centre = _unit(self._judge.vectors.topics(words).mean(0))
            self._meanings[key] = _Meaning(vector, words, centre, [n for n in names if n != own])
        return vectors[len(new) :]

    def features(self, setting: Setting, senses: Sequence[Lemma], context: Matrix) -> Matrix:
        expected, rows = self._judge.expected(setting), []
        guessed_kinds = [self._wordnet.parts_of_speech(w) for w in setting.gap.guesses[:10]] or [""]
        for place, sense in enumerate(senses):
            meaning, kind = self._meanings[sense.key()], sense.synset().pos().replace("s", "a")
            words = self._judge.vectors.topics(meaning.words)
            cosines, centre = words @ setting.topics.T, meaning.centre
            rows.append(
                [
                    meaning.gloss @ context,
                    cosines.max(),
                    np.sort(cosines.max(1))[-3:].mean(),
                    (setting.topics @ centre).max(),
                    centre @ expected,
                    max((self._judge.fit(setting, w) for w in meaning.synonyms[:12]), default=-1),
                    math.log1p(sense.count()),
                    np.mean([kind in kinds for kinds in guessed_kinds]),
                    1 / (1 + place),
                    "_" in sense.name(),
                    sense.name().lower() == setting.word,
                    sense.name().islower(),
                    math.log1p(len(sense.synset().examples())),
                    *(kind == each for each in "nva"),
                ]
            )
        absolute = np.array(rows, np.float32)
        # How far each falls short of the best of its rivals.
        return np.hstack([absolute, absolute[:, :7] - absolute[:, :7].max(0)])

    def pair_features(self, setting: Setting, senses: Sequence[Lemma], single: Matrix) -> Matrix:
        """For each ordered pair: both senses' own features, and how far apart they are."""
        meanings, count = [self._meanings[sense.key()] for sense in senses], len(senses)
        glosses = np.array([meaning.gloss for meaning in meanings])
        centres = np.array([meaning.centre for meaning in meanings])
        # Two senses that different words of the sentence call up explain more of it.
        reach = centres @ setting.topics.T
        fields = np.array([sense.synset().lexname() for sense in senses])
        together = [
            glosses @ glosses.T,
            centres @ centres.T,
            np.maximum(reach[:, None], reach[None]).mean(2) - reach.max(0).mean(),
            np.equal.outer(reach.argmax(1), reach.argmax(1)),
            np.equal.outer(fields, fields),
            np.equal.outer(fields.astype("U3"), fields.astype("U3")),
        ]
        first, second = np.repeat(single[:, None], count, 1), np.repeat(single[None], count, 0)
        return np.dstack([first, second, *together]).astype(np.float32)


def _unit(vector: Matrix) -> Matrix:
    return vector / max(float(np.linalg.norm(vector)), 1e-6)
