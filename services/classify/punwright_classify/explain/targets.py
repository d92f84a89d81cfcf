"""Evidence for each word that a pun may be playing on.

Either the pun word belongs to the topic and its target to the sentence, or the other way round.
"""

import math
from collections.abc import Sequence
from difflib import SequenceMatcher

import numpy as np

from punwright.handlers import Result
from punwright.lexicon.wordnet import WordNet
from punwright_classify.explain.ranker import Matrix
from punwright_classify.explain.setting import Judge, Setting

_WAYS = ("self", "whole", "stem", "start", "end", "joined")
_RAREST = 150_000


def target_features(
    setting: Setting, targets: Sequence[Result], judge: Judge, wordnet: WordNet
) -> Matrix:
    """A row for the word itself, and then one for each of the phonetic service's `targets`."""
    word = setting.word
    itself = {"word": word, "base": word, "score": 1, "via": "self", "same_sound": True}
    candidates = [itself, *targets]
    vectors = judge.vectors.centred([each["word"].split()[-1] for each in candidates])
    bases = judge.vectors.centred([each["base"].split()[-1] for each in candidates])
    nearness = np.sort(np.maximum(vectors @ setting.topics.T, bases @ setting.topics.T), 1)
    expected, guesses = vectors @ judge.expected(setting), setting.gap.guesses
    own = [
        judge.fit(setting, word),
        nearness[0, -1],
        _rarity(word, judge),
        math.log1p(wordnet.sense_count(word)),
        word.endswith("ly"),
    ]
    rows = []
    for place, each in enumerate(candidates):
        other = each["word"]
        rows.append(
            [
                *own,
                *(each["via"] == way for way in _WAYS),
                each["score"],
                each["same_sound"],
                SequenceMatcher(a=word, b=other).ratio(),
                len(other) / max(len(word), len(other)),
                word.startswith(other.rstrip("e")) or word.endswith(other),
                " " in other,
                other == each["base"],
                other in setting.before + setting.after,
                _rarity(other, judge),
                math.log1p(wordnet.sense_count(other)),
                _is_in_set_phrase(setting, other, wordnet),
                judge.fit(setting, other),
                max(judge.fit(setting, form) for form in (other, each["base"], other.title())),
                1 / (1 + guesses.index(other)) if other in guesses else 0,
                expected[place],
                nearness[place, -1],
                nearness[place, -2:].mean(),
                nearness[place].mean(),
                vectors[place] @ vectors[0],
            ]
        )
    return np.array(rows, np.float32)


def _rarity(word: str, judge: Judge) -> float:
    return math.log(100 + judge.vectors.rows.get(word, _RAREST))


def _is_in_set_phrase(setting: Setting, word: str, wordnet: WordNet) -> bool:
    return any(map(wordnet.is_entry, phrases_around(setting, word)))


def phrases_around(setting: Setting, word: str) -> list[str]:
    """The word with one or two neighbours, as WordNet would spell such an entry."""
    before, after = setting.before[-2:], setting.after[:2]
    runs = ((before[n:], after[:m]) for n in range(len(before) + 1) for m in range(len(after) + 1))
    return ["_".join([*left, word, *right]) for left, right in runs if 0 < len(left + right) <= 2]
