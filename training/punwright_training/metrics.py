"""The scores that training and evaluation report."""

import math
from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from statistics import fmean

from punwright.text import Span
from punwright_training.examples import PunExample

_CALIBRATION_BINS = 10


def pun_scores(
    examples: Sequence[PunExample], flagged: Sequence[bool], spans: Sequence[Span]
) -> dict[str, float]:
    """Location counts the puns whose word is known, flagged or not; overlapping it is a hit."""
    pairs = [(example.is_pun, flag) for example, flag in zip(examples, flagged, strict=True)]
    hits, puns = pairs.count((True, True)), sum(example.is_pun for example in examples)
    per_class = [[flag == gold for gold, flag in pairs if gold == label] for label in (True, False)]
    scores = {
        "f1": 2 * hits / max(puns + sum(flagged), 1),
        "precision": hits / max(sum(flagged), 1),
        "recall": hits / max(puns, 1),
        "accuracy": fmean(gold == flag for gold, flag in pairs),
        "balanced accuracy": fmean(map(fmean, filter(None, per_class))),
    }
    located = [overlaps(e.span, span) for e, span in zip(examples, spans, strict=True) if e.span]
    return scores | ({"location": fmean(located)} if located else {})


def same_lemma(a: str, b: str) -> bool:
    return not _lemmas(a).isdisjoint(_lemmas(b))


@lru_cache(50_000)
def _lemmas(word: str) -> set[str]:
    from lemminflect import getAllLemmas

    return {word.lower(), *(form for each in getAllLemmas(word.lower()).values() for form in each)}


def overlaps(a: Span, b: Span) -> bool:
    return a[0] < b[1] and b[0] < a[1]


def calibration_error(gold: Sequence[bool], probabilities: Sequence[float]) -> float:
    """Expected calibration error, over ten bins of equal width."""
    gaps: dict[int, float] = defaultdict(float)
    for is_pun, probability in zip(gold, probabilities, strict=True):
        gaps[min(int(probability * _CALIBRATION_BINS), _CALIBRATION_BINS - 1)] += (
            probability - is_pun
        )
    return sum(map(abs, gaps.values())) / len(gold)


def rmse(gold: Sequence[float], predicted: Sequence[float]) -> float:
    return math.sqrt(sum((g - p) ** 2 for g, p in zip(gold, predicted, strict=True)) / len(gold))
