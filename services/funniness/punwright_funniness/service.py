"""Scoring plain texts and edited headlines."""

from punwright.handlers import Result
from punwright.models.store import ModelStore
from punwright.runtime.encoder import Encoder
from punwright.text import apply_edit
from punwright_funniness.features import HIGHEST, LOWEST, features


class FunninessService:
    def __init__(self, store: ModelStore) -> None:
        self._encoders = {
            model.name: Encoder(model.folder, store.settings) for model in store.served("funniness")
        }

    def score(self, items: list[dict[str, str]], model: str) -> list[Result]:
        encoder = self._encoders[model]
        rows = [
            features(encoder.tokenizer, item["text"] if "text" in item else apply_edit(**item))
            for item in items
        ]
        return [
            {"score": round(float(output[0].clip(LOWEST, HIGHEST)), 4)}
            if output
            else encoder.too_long()
            for output in encoder.run_fitting(rows)
        ]
