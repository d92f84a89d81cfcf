"""Detecting a pun and locating its word."""

from functools import partial

from punwright.errors import item_error
from punwright.handlers import Result
from punwright.lexicon.vectors import WordVectors
from punwright.models.manifest import Manifest
from punwright.models.store import ModelStore
from punwright.runtime.encoder import Encoder
from punwright.text import has_words, without_placeholders
from punwright_classify.verdict import read_verdicts, with_topic


class ClassifyService:
    def __init__(self, store: ModelStore) -> None:
        models = store.served("pun")
        self._vectors = WordVectors(store.default("vectors").folder)
        self._encoders = {model.name: Encoder(model.folder, store.settings) for model in models}
        self._manifests = {model.name: Manifest.read(model.folder, "pun") for model in models}

    def detect(
        self, texts: list[str], model: str, threshold: float | None = None, alone: bool = False
    ) -> list[Result]:
        encoder, manifest = self._encoders[model], self._manifests[model]
        least = manifest.threshold if threshold is None else threshold
        prose = [text for text in dict.fromkeys(texts) if has_words(without_placeholders(text))]
        verdicts = read_verdicts(prose, encoder.tokenizer, partial(encoder.run, alone=alone))
        results = {}
        for text, verdict in zip(prose, verdicts, strict=True):
            start, end = verdict.span
            probability = round(
                with_topic(verdict, text, self._vectors).probability(manifest.calibration), 4
            )
            results[text] = {
                "is_pun": probability >= least,
                "probability": probability,
                "candidate": {"word": text[start:end], "start": start, "end": end},
                "heterographic": round(verdict.heterographic, 4),
                "runners_up": verdict.runners_up,
                "passage": verdict.passage,
            }
        wordless = item_error("empty", "text has no words besides placeholders")
        return [results.get(text, wordless) for text in texts]
