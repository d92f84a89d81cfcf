"""Running the chosen filters on pairs of texts."""

from typing import Any

from punwright.handlers import Result
from punwright.models.store import ModelStore
from punwright.runtime.embedder import Embedder
from punwright.text import canonical
from punwright_filter.case import Case
from punwright_filter.filters import FILTERS


class FilterService:
    def __init__(self, store: ModelStore) -> None:
        self._embedders = {
            model.name: Embedder(model.folder, store.settings)
            for model in store.served("similarity")
        }

    def judge(
        self, pairs: list[dict[str, Any]], model: str, threshold: float, alone: bool = False
    ) -> list[Result]:
        texts = [canonical(pair[side]).text for pair in pairs for side in ("original", "candidate")]
        vectors = self._embedders[model].embed(texts, alone=alone)
        results = []
        for pair, cosine in zip(pairs, (vectors[::2] * vectors[1::2]).sum(1), strict=True):
            case = Case(
                pair["original"],
                pair["candidate"],
                round(float(cosine), 4),
                threshold,
                pair.get("pun_word"),
            )
            reasons = [name for name in dict.fromkeys(pair["filters"]) if FILTERS[name](case)]
            results.append({"keep": not reasons, "reasons": reasons, "similarity": case.similarity})
        return results
