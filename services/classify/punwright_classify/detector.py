"""One converted pun network, from texts to verdicts and probabilities."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from punwright.lexicon.vectors import WordVectors
from punwright.models.manifest import Manifest
from punwright.runtime.encoder import Encoder
from punwright.settings import Settings
from punwright_classify.verdict import Verdict, read_verdicts, with_topic

Finding = tuple[Verdict, float]


class Detector:
    def __init__(self, folder: Path, settings: Settings, vectors: WordVectors) -> None:
        self.manifest = Manifest.read(folder, "pun")
        self._encoder, self._vectors = Encoder(folder, settings), vectors

    def find(self, texts: Sequence[str], *, alone: bool = False) -> dict[str, Finding]:
        calibration, run = self.manifest.calibration, partial(self._encoder.run, alone=alone)
        verdicts = zip(texts, read_verdicts(texts, self._encoder.tokenizer, run), strict=True)
        findings = {}
        for text, verdict in verdicts:
            weighed = with_topic(verdict, text, self._vectors) if calibration.topic else verdict
            findings[text] = weighed, round(weighed.probability(calibration), 4)
        return findings
