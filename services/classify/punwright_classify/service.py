"""Detecting a pun and locating its word."""

from punwright.errors import item_error
from punwright.handlers import Result
from punwright.lexicon.vectors import WordVectors
from punwright.models.manifest import SCREEN_FOLDER
from punwright.models.store import ModelStore
from punwright_classify.detector import Detector, Finding
from punwright_classify.passages import distinct_prose


class ClassifyService:
    def __init__(self, store: ModelStore) -> None:
        models, vectors = store.served("pun"), WordVectors(store.default("vectors").folder)
        self._detectors = {m.name: Detector(m.folder, store.settings, vectors) for m in models}
        self._screens = {
            model.name: Detector(model.folder / SCREEN_FOLDER, store.settings, vectors)
            for model in models
            if (model.folder / SCREEN_FOLDER).is_dir()
        }

    def detect(
        self,
        texts: list[str],
        model: str,
        threshold: float | None = None,
        alone: bool = False,
        screen: bool = False,
    ) -> list[Result]:
        """With `screen`, the model's small student answers for texts that plainly hold no pun."""
        detector = self._detectors[model]
        least = detector.manifest.threshold if threshold is None else threshold
        prose = distinct_prose(texts)
        # The screen was fitted to miss next to nothing at the model's own threshold, not below it.
        may_screen = screen and least >= detector.manifest.threshold
        findings = self._settled(prose, model) if may_screen else {}
        findings |= detector.find([text for text in prose if text not in findings], alone=alone)
        wordless = item_error("empty", "text has no words besides placeholders")
        return [_result(t, findings[t], least) if t in findings else wordless for t in texts]

    def _settled(self, texts: list[str], model: str) -> dict[str, Finding]:
        if not (screen := self._screens.get(model)):
            return {}
        found = screen.find(texts).items()
        return {text: each for text, each in found if each[1] < screen.manifest.threshold}


def _result(text: str, finding: Finding, threshold: float) -> Result:
    verdict, probability = finding
    start, end = verdict.span
    return {
        "is_pun": probability >= threshold,
        "probability": probability,
        "candidate": {"word": text[start:end], "start": start, "end": end},
        "heterographic": round(verdict.heterographic, 4),
        "runners_up": verdict.runners_up,
        "passage": verdict.passage,
    }
