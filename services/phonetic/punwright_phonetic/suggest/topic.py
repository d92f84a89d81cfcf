"""The words that call a topic to mind: its members, and the words that keep it company."""

from collections import defaultdict

import numpy as np

from punwright.lexicon.vectors import WordVectors
from punwright_phonetic.arrays import best_first
from punwright_phonetic.categories.members import Categories
from punwright_phonetic.pronouncer import normal_form
from punwright_phonetic.vocabulary import Vocabulary

_SEARCHED_WORDS = 40_000
_MEMBERS, _COMPANIONS, _CORE = 120, 260, 15
# The cosines at which a word begins to belong to a topic, and at which it surely does.
_FAINT, _STRONG = 0.12, 0.58
_FIELD_WEIGHT, _MEMBER_WEIGHT = 0.5, 0.15
_SUBJECTS, _FEW_RIVALS, _RIVAL_POWER = 8_000, 4, 0.35
# Nobody gets a pun on a word that they do not know, and everyday words belong to no topic.
_LEAST_ZIPF, _KNOWN_ZIPF, _BLAND_ZIPF = 2.0, 3.0, 5.2


class TopicWords:
    def __init__(
        self, categories: Categories, vectors: WordVectors, vocabulary: Vocabulary
    ) -> None:
        self._categories, self._vectors, self._vocabulary = categories, vectors, vocabulary
        self._subjects = vectors.topics(vectors.words[:_SUBJECTS])
        self._forms = defaultdict(list)
        for form, base in vocabulary.bases.items():
            if form.startswith(base.rstrip("ey")):
                self._forms[base].append(form)

    def of(self, topic: str) -> dict[str, float]:
        """Each with how surely it belongs, from 0 to 1."""
        vectors, vocabulary = self._vectors, self._vocabulary
        members = dict(self._categories.members(topic, "topic", _MEMBERS))
        names = [word for word in normal_form(topic.replace(",", " ")).split() if word in vectors]
        core = vectors.centred(
            [*names, *(vocabulary.bases.get(n, n) for n in names)] or [*members][:_CORE]
        )
        centre = core.mean(0) / max(np.linalg.norm(core.mean(0)), 1e-6)
        near = best_first(vectors.matrix[:_SEARCHED_WORDS] @ centre, _COMPANIONS)
        words = list(dict.fromkeys([*names, *members, *(vectors.words[row] for row in near)]))
        centred = vectors.centred([word.split()[-1] for word in words])
        # `pork` is near `cheese` only as any food is: it is nearer still to the whole field.
        field = vectors.centred([vectors.words[row] for row in near]).mean(0)
        cosines = centred @ centre
        # A reader goes from the word to the topic, so other subjects must not come to mind first.
        rivals = (centred @ self._subjects.T > cosines[:, None]).sum(1)
        recalls = (1 + rivals / _FEW_RIVALS) ** -_RIVAL_POWER
        cosines -= _FIELD_WEIGHT * np.maximum(centred @ field / np.linalg.norm(field) - cosines, 0)

        found: dict[str, float] = {}
        for word, cosine, recall in zip(words, cosines.tolist(), recalls.tolist(), strict=True):
            closeness = (cosine + _MEMBER_WEIGHT * members.get(word, 0) - _FAINT) / (
                _STRONG - _FAINT
            )
            base = vocabulary.bases.get(word, word)
            for form in (word, base, *self._forms.get(base, ())):
                kept = recall * (1 if form == word else 0.95 if form in (base, f"{base}s") else 0.7)
                found[form] = max(
                    found.get(form, 0), min(closeness, 1) * kept * self._fame(form, base)
                )
        return {word: fit for word, fit in found.items() if fit > 0}

    def _fame(self, word: str, base: str) -> float:
        vocabulary = self._vocabulary
        numbers = [vocabulary.numbers.get(each) for each in (word, base)]
        if numbers[0] is None or vocabulary.offensive[numbers[0]] or len(word) < 3 or "'" in word:
            return 0
        zipf = max(float(vocabulary.frequency[n]) for n in numbers if n is not None)
        known = min(max(zipf - _LEAST_ZIPF, 0) / (_KNOWN_ZIPF - _LEAST_ZIPF), 1) ** 0.5
        ordinary = 1 if vocabulary.is_dictionary_word(word) else 0.6
        return float(known * ordinary * (0.5 if zipf > _BLAND_ZIPF else 1))
