"""Fitting the pun model's probabilities to the dev files, and scoring it on them."""

from collections.abc import Mapping
from statistics import fmean

import numpy as np
from scipy.optimize import minimize
from tokenizers import Tokenizer

from punwright.models.manifest import PUN_THRESHOLD, Calibration
from punwright_classify.verdict import Verdict, read_verdicts
from punwright_training.examples import PunExample
from punwright_training.metrics import pun_scores
from punwright_training.task import Judgement, Predict


def judge_puns(
    dev: Mapping[str, list[PunExample]],
    tokenizer: Tokenizer,
    predict: Predict,
    *,
    as_published: bool,
) -> Judgement:
    verdicts = {
        name: read_verdicts([example.text for example in examples], tokenizer, predict)
        for name, examples in dev.items()
    }
    calibration = Calibration(word=0) if as_published else _fit(dev, verdicts)
    scores: dict[str, float] = {}
    for name, examples in dev.items():
        probabilities = [verdict.probability(calibration) for verdict in verdicts[name]]
        flagged = [probability >= PUN_THRESHOLD for probability in probabilities]
        found = pun_scores(examples, flagged, [verdict.span for verdict in verdicts[name]])
        scores |= {
            f"{name}: {m}": found[m] for m in ("f1", "balanced accuracy", "location") if m in found
        }
    merit = fmean(score for name, score in scores.items() if not name.endswith("f1"))
    return Judgement(merit, scores, {"calibration": calibration})


def _fit(dev: Mapping[str, list[PunExample]], verdicts: Mapping[str, list[Verdict]]) -> Calibration:
    """Logistic regression on the two heads' evidence, in which each file counts the same."""
    evidence = np.array([(*v.evidence, 1) for name in dev for v in verdicts[name]])
    signs = np.array([1 if e.is_pun else -1 for name in dev for e in dev[name]])
    weights = np.array([1 / len(dev[name]) for name in dev for _ in dev[name]]) / len(dev)
    start = np.array([0.5, 0.5, 0])

    def loss(line: np.ndarray) -> float:
        # The pull towards the start keeps a small dev file from fitting its own accidents.
        pull = np.square(line - start).sum() / len(signs)
        return float(weights @ np.logaddexp(0, -signs * (evidence @ line)) + pull)

    joke, word, bias = minimize(loss, start, bounds=[(0, None), (0, None), (None, None)]).x.round(4)
    return Calibration(joke=joke, word=word, bias=bias)
