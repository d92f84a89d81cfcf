"""Choosing among the phonetic service's targets and WordNet's senses."""

import numpy as np

from punwright.handlers import Result
from punwright.lexicon.vectors import WordVectors
from punwright.lexicon.wordnet import Lemma, WordNet
from punwright.models.store import ModelStore
from punwright.runtime.embedder import Embedder
from punwright.runtime.masked_lm import MaskedLM
from punwright.text import match_case
from punwright_classify.explain.ranker import Matrix, Ranker
from punwright_classify.explain.senses import SenseJudge
from punwright_classify.explain.setting import Judge, Setting
from punwright_classify.explain.targets import target_features

_SUREST = 0.999


class Evidence:
    """Everything that features are made of, for serving and for training alike."""

    def __init__(self, store: ModelStore) -> None:
        self.wordnet = WordNet(store.default("wordnet").folder)
        masked_lm = MaskedLM(store.default("masked_lm"), store.settings)
        self.judge = Judge(WordVectors(store.default("vectors").folder), masked_lm)
        embedder = Embedder(store.default("similarity").folder, store.settings)
        self.senses = SenseJudge(self.judge, self.wordnet, embedder)


class Explainer:
    def __init__(self, store: ModelStore) -> None:
        self._evidence = Evidence(store)
        folder = store.default("explainer").folder
        self._targets, self._senses, self._pairs = (
            Ranker.load(folder, name) for name in ("targets", "senses", "pairs")
        )

    def explain(self, items: list[Result]) -> list[Result]:
        sense_judge = self._evidence.senses
        settings = self._evidence.judge.settings(items)
        targets = list(map(self._target, items, settings))
        # The word's own senses, and its target's if it has one.
        choices = [
            [sense_judge.candidates(setting, word) for word in (setting.word, target) if word]
            for setting, target in zip(settings, targets, strict=True)
        ]
        contexts = sense_judge.study([s for groups in choices for g in groups for s in g], settings)
        results = []
        for item, setting, target, groups, context in zip(
            items, settings, targets, choices, contexts, strict=True
        ):
            written = item["candidate"]["word"]
            senses = [
                {"key": sense.key(), "gloss": sense.synset().definition()}
                for group in groups
                for sense in self._best(setting, group, context, 1 if target else 2)
            ]
            kind = "heterographic" if target else "homographic"
            results.append(
                {
                    "kind": kind,
                    "target": match_case(target, written) if target else written,
                    "senses": senses,
                }
            )
        return results

    def _target(self, item: Result, setting: Setting) -> str | None:
        """The pun model and the ranker each have odds that the word stands for another."""
        if not (targets := item["targets"]):
            return None
        evidence = self._evidence
        features = target_features(setting, targets, evidence.judge, evidence.wordnet)
        itself, *others = self._targets.scores(features)
        believed = np.clip(item["heterographic"], 1 - _SUREST, _SUREST)
        odds = np.logaddexp.reduce(others) - itself + np.log(believed / (1 - believed))
        return str(targets[np.argmax(others)]["word"]) if odds > 0 else None

    def _best(
        self, setting: Setting, senses: list[Lemma], context: Matrix, count: int
    ) -> list[Lemma]:
        if len(senses) <= count:
            return senses
        single = self._evidence.senses.features(setting, senses, context)
        if count == 1:
            return [senses[self._senses.scores(single).argmax()]]
        scores = self._pairs.scores(self._evidence.senses.pair_features(setting, senses, single))
        np.fill_diagonal(scores, -np.inf)
        first, second = divmod(int(np.logaddexp(scores, scores.T).argmax()), len(senses))
        return [senses[first], senses[second]]
