"""Fitting the pun model's probabilities and threshold to the dev files, and scoring it on them."""

from collections.abc import Mapping, Sequence
from statistics import fmean

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import expit
from tokenizers import Tokenizer

from punwright.lexicon.vectors import WordVectors
from punwright.models.manifest import PUN_THRESHOLD, Calibration
from punwright_classify.verdict import read_verdicts, with_topic
from punwright_training.examples import PunExample
from punwright_training.metrics import pun_scores
from punwright_training.task import Judgement, Predict

Array = NDArray[np.float64]

_REPORTED = ("f1", "balanced accuracy", "location")
# The weights of the joke head, the pointer, the topic and the kind, before any dev file is seen.
_USUAL_WEIGHTS = (0.1, 0.5, 1.5, 0.5)


def judge_puns(
    dev: Mapping[str, list[PunExample]],
    tokenizer: Tokenizer,
    predict: Predict,
    vectors: WordVectors | None,
    chosen_threshold: float | None,
    *,
    as_published: bool,
) -> Judgement:
    verdicts = {}
    for name, examples in dev.items():
        texts = [example.text for example in examples]
        found = zip(read_verdicts(texts, tokenizer, predict), texts, strict=True)
        verdicts[name] = [with_topic(v, text, vectors) if vectors else v for v, text in found]
    calibration, threshold = Calibration(word=0), PUN_THRESHOLD
    if not as_published:
        calibration, threshold = fit(
            [np.array([verdict.evidence for verdict in each]) for each in verdicts.values()],
            [np.array([example.is_pun for example in each]) for each in dev.values()],
            uses_topic=vectors is not None,
        )
    threshold = threshold if chosen_threshold is None else chosen_threshold
    scores: dict[str, float] = {}
    for name, examples in dev.items():
        flagged = [verdict.probability(calibration) >= threshold for verdict in verdicts[name]]
        measured = pun_scores(examples, flagged, [verdict.span for verdict in verdicts[name]])
        scores |= {f"{name}: {m}": measured[m] for m in _REPORTED if m in measured}
    merit = fmean(score for name, score in scores.items() if not name.endswith("f1"))
    return Judgement(merit, scores, {"calibration": calibration, "threshold": threshold})


def fit(
    evidence: Sequence[Array], labels: Sequence[Array], *, uses_topic: bool
) -> tuple[Calibration, float]:
    """All files say how to weigh the evidence and where to draw the line.

    The first stands for the texts that the model will meet, so it says what the odds are.
    """
    used = np.array([1, 1, uses_topic, 1])
    # Each class of each file counts the same, but ordinary non-puns are the commonest to meet.
    shares = [
        np.where(each, 1 / max(each.sum(), 1), 1 / max((each == 0).sum(), 1)) for each in labels
    ]
    shares[0][labels[0] == 0] *= 2 if len(labels) > 1 else 1
    *weights, bias = _regress(
        np.vstack(evidence) * used,
        np.hstack(labels),
        np.hstack(shares),
        np.multiply(_USUAL_WEIGHTS, used),
    )
    odds = evidence[0] @ np.array(weights) + bias
    scale, shift = _regress(odds[:, None], labels[0], np.ones(len(odds)), np.ones(1))
    line = np.round([*np.multiply(weights, scale), bias * scale + shift], 4)
    threshold = round(float(expit(shift)), 2) if len(labels) > 1 else PUN_THRESHOLD
    return Calibration(**dict(zip(Calibration.model_fields, line, strict=True))), threshold


def _regress(features: Array, labels: Array, shares: Array, start: Array) -> Array:
    """Logistic regression: a weight for each feature, none of them negative, and then a bias."""
    signs, usual = np.where(labels, 1, -1), np.append(start, 0)

    def loss(line: Array) -> float:
        errors = np.logaddexp(0, -signs * (features @ line[:-1] + line[-1]))
        # The pull towards the start keeps a small dev file from fitting its own accidents.
        return float(
            np.average(errors, weights=shares) + np.square(line - usual).sum() / len(signs)
        )

    fitted: Array = minimize(loss, usual, bounds=[*[(0, None)] * len(start), (None, None)]).x
    return fitted
