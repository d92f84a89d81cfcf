"""Detecting a pun and locating its word."""

from punwright.handlers import Result
from punwright.models.manifest import Manifest
from punwright.models.store import ModelStore
from punwright.runtime.encoder import Encoder
from punwright.runtime.tokens import tokenize
from punwright_classify.verdict import read_verdict


class ClassifyService:
    def __init__(self, store: ModelStore) -> None:
        models = store.served("pun")
        self._encoders = {model.name: Encoder(model.folder, store.settings) for model in models}
        self._thresholds = {m.name: Manifest.read(m.folder, "pun").threshold for m in models}

    def detect(
        self, texts: list[str], model: str, threshold: float | None = None, alone: bool = False
    ) -> list[Result]:
        encoder = self._encoders[model]
        least = self._thresholds[model] if threshold is None else threshold
        tokenized = [tokenize(encoder.tokenizer, text) for text in texts]
        outputs = encoder.run_fitting(
            [{"input_ids": tokens.ids} for tokens in tokenized], alone=alone
        )
        results = []
        for text, tokens, output in zip(texts, tokenized, outputs, strict=True):
            if output is None:
                results.append(encoder.too_long())
                continue
            verdict = read_verdict(tokens, output)
            start, end, probability = verdict.start, verdict.end, round(verdict.probability, 4)
            results.append(
                {
                    "is_pun": probability >= least,
                    "probability": probability,
                    "candidate": {"word": text[start:end], "start": start, "end": end},
                    "heterographic": round(verdict.heterographic, 4),
                    "runners_up": verdict.runners_up,
                }
            )
        return results
