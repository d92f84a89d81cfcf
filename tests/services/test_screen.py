"""The shipped pun model behind its screen."""

import pytest

from punwright_classify.detector import Detector
from punwright_classify.service import ClassifyService
from tests.samples import PLAIN, PUNS

TEXTS = [*PUNS, *PLAIN]


@pytest.fixture(scope="module")
def service(store):
    return ClassifyService(store)


@pytest.fixture
def detect(service, monkeypatch):
    """Results, and the texts that the full model was asked about."""
    asked, find = [], Detector.find

    def watched(detector, texts, **options):
        asked[:] = texts
        return find(detector, texts, **options)

    monkeypatch.setattr(Detector, "find", watched)
    return lambda **options: (service.detect(TEXTS, "pun-roberta", **options), set(asked))


def test_plain_texts_are_settled_early_and_puns_are_not(detect):
    (screened, doubtful), (full, everything) = detect(screen=True), detect()
    assert everything == set(TEXTS)
    assert set(PUNS) <= doubtful
    assert len(everything - doubtful) >= len(PLAIN) / 3
    for text, result, exact in zip(TEXTS, screened, full, strict=True):
        assert result["probability"] == pytest.approx(exact["probability"], abs=0.2)
        assert text in doubtful or not (result["is_pun"] or exact["is_pun"])
        word, start, end = result["candidate"].values()
        assert word == text[start:end] != ""


def test_a_lower_threshold_gets_the_full_model_for_every_text(detect):
    assert detect(screen=True, threshold=0.3)[1] == set(TEXTS)
    assert detect(screen=True, threshold=0.9)[1] < set(TEXTS)
