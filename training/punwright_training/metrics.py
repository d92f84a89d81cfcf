"""The scores that training and the benchmarks report."""

import math
from collections.abc import Sequence

from punwright_training.datasets import PunExample


def pun_scores(
    examples: Sequence[PunExample], flagged: Sequence[bool], spans: Sequence[tuple[int, int]]
) -> dict[str, float]:
    """Location counts the puns whose word is known, flagged or not; overlapping it is a hit."""
    gold = [example.is_pun for example in examples]
    hits = sum(g and f for g, f in zip(gold, flagged, strict=True))
    scores = {
        "f1": 2 * hits / max(sum(gold) + sum(flagged), 1),
        "precision": hits / max(sum(flagged), 1),
        "recall": hits / max(sum(gold), 1),
        "accuracy": sum(g == f for g, f in zip(gold, flagged, strict=True)) / len(gold),
    }
    located = [
        start < example.span[1] and end > example.span[0]
        for example, (start, end) in zip(examples, spans, strict=True)
        if example.span
    ]
    if located:
        scores["location"] = sum(located) / len(located)
    return scores


def rmse(gold: Sequence[float], predicted: Sequence[float]) -> float:
    return math.sqrt(sum((g - p) ** 2 for g, p in zip(gold, predicted, strict=True)) / len(gold))
