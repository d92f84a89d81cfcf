"""Learning the costs of mishearing from puns and their targets.

The model says that a word is a pun's target with odds of exp(its standing - the alignment's cost).
Each round aligns every pun with its target and its nearest rivals, then refits the weights.
"""

from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax

from punwright.console import progress_bar
from punwright_phonetic.alignment import Scoring, align_all, place_in, prepare, trace
from punwright_phonetic.arrays import Array, best_first
from punwright_phonetic.costs import SCALE, gap_features, pair_features, whole_word_scoring
from punwright_phonetic.dictionary import Standing
from punwright_phonetic.phonemes import SYMBOLS, Sound

# Where learning starts, and what it is drawn back to when the puns say little.
START = {
    **{"consonant": 2, "place": 0.5, "place distance": 1, "nasal place": -1, "manner": 0.7},
    **{"sonorant": 1, "hiss": 0.5, "voice": 0.5, "semivowel": 3, "unlike": 9},
    **{"stress": 1, "half stress": 0.3, "strong vowel": 2.5, "weak vowel": 1},
    **{f"strong {name}": 1 for name in ("height", "backness")},
    **{f"weak {name}": 0.5 for name in ("height", "backness")},
    **{f"{k} {n}": 0.3 for k in ("strong", "weak") for n in ("rounding", "length", "glide")},
    **{"gap": 4, "first gap": 0, "last gap": 0, "ending gap": 0, "strong vowel gap": 2},
    **{f"{manner} gap": 0 for manner in ("stop", "affricate", "fricative", "sibilant", "nasal")},
    **{"liquid gap": 0, "glide gap": -0.5, "breath gap": -1, "weak vowel gap": 0},
    **{"frequency": 1, "ordinary": 1, "inflected": 0},
}
_ROUNDS, _RIVALS = 2, 100
_PULL_TO_START = 2.0


def learn_weights(
    pairs: Sequence[tuple[str, str]],
    dictionary: Mapping[str, list[Sound]],
    standings: Mapping[str, Standing],
) -> dict[str, float]:
    entries = [(word, sound) for word in standings for sound in dictionary[word]]
    weights = dict(START)
    with progress_bar() as bar:
        for _ in bar.track(range(_ROUNDS), description="Costs"):
            scoring = whole_word_scoring(weights)
            prepared = prepare([sound for _, sound in entries], scoring)
            priors = np.array([standings[word].prior(weights) for word, _ in entries])
            lists = []
            for pun, target in pairs:
                scores = align_all(dictionary[pun], prepared, scoring).max(0) / SCALE + priors
                near = dict.fromkeys(entries[n][0] for n in best_first(scores, 2 * _RIVALS))
                words = [target, *(w for w in near if w not in (pun, target))][:_RIVALS]
                lists.append(
                    [
                        _evidence(dictionary[pun], dictionary[w], standings[w], scoring)
                        for w in words
                    ]
                )
            weights = _fit(np.array(lists))
    return weights


def _evidence(
    puns: list[Sound], sounds: list[Sound], standing: Standing, scoring: Scoring
) -> list[float]:
    """What each weight is multiplied by in the log odds of one candidate."""
    ways = [_differences(a, b, scoring) for a in puns for b in sounds]
    _, differences = max(ways, key=lambda way: way[0])
    return [standing.features.get(name, 0) - differences[name] for name in START]


def _differences(a: Sound, b: Sound, scoring: Scoring) -> tuple[int, Counter[str]]:
    total = 0
    found: Counter[str] = Counter()
    for i, j in trace(a, b, scoring):
        if i is not None and j is not None:
            total += scoring.pair[a[i], b[j]]
            found.update(pair_features(SYMBOLS[a[i]], SYMBOLS[b[j]]))
        else:
            sound, n = (a, i) if i is not None else (b, j or 0)
            total += scoring.gap[place_in(sound, n), sound[n]]
            found.update(gap_features(SYMBOLS[sound[n]], place_in(sound, n)))
    return total, found


def _fit(evidence: Array) -> dict[str, float]:
    """In each list of candidates the target is the first."""
    start = np.array(list(START.values()), float)

    def loss(weights: Array) -> tuple[float, Array]:
        log_shares = log_softmax(evidence @ weights, axis=1)
        expected = np.einsum("pc,pcw->w", np.exp(log_shares), evidence)
        drift = weights - start
        return (
            -log_shares[:, 0].sum() + _PULL_TO_START * drift @ drift,
            expected - evidence[:, 0].sum(0) + 2 * _PULL_TO_START * drift,
        )

    fitted = minimize(loss, start, jac=True, method="L-BFGS-B").x
    return dict(zip(START, fitted.round(3).tolist(), strict=True))
