"""Asking a masked language model which words could stand in a word's place."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from punwright.models.store import Model
from punwright.runtime.batches import Features
from punwright.runtime.encoder import Encoder
from punwright.runtime.tokens import tokenize
from punwright.settings import Settings
from punwright.text import Span

MASK_FILE = "mask.txt"
# Tokens on each side of the gap. Words further off hardly bear on it.
_REACH = 32
_GUESSES = 60


@dataclass(frozen=True)
class Gap:
    """The likeliest words for one place, best first, and the log probability of any token."""

    guesses: list[str]
    scores: NDArray[np.float16]


class MaskedLM:
    def __init__(self, model: Model, settings: Settings) -> None:
        self.name = model.name
        self._encoder = Encoder(model.folder, settings)
        self._mask = int((model.folder / MASK_FILE).read_text())
        self._token = lru_cache(50_000)(self._find_token)
        self._word = lru_cache(50_000)(self._find_word)

    def gaps(self, places: Sequence[tuple[str, Span]]) -> list[Gap]:
        tokenized = {text: tokenize(self._encoder.tokenizer, text) for text in dict(places)}
        rows: list[Features] = []
        for text, span in places:
            first, *ids, last = tokenized[text].ids
            inside = np.flatnonzero(tokenized[text].mask(*span)[1:-1])
            before, after = ids[: inside[0]][-_REACH:], ids[inside[-1] + 1 :][:_REACH]
            row = [first, *before, self._mask, *after, last]
            rows.append(
                {"input_ids": row, "focus": [n == len(before) + 1 for n in range(len(row))]}
            )
        return [self._gap(scores) for (scores,) in self._encoder.run(rows)]

    def fit(self, gap: Gap, word: str) -> float:
        """A word's log probability. One that takes several tokens is too rare to vouch for."""
        token = self._token(word)
        return -np.inf if token is None else float(gap.scores[token])

    def _gap(self, scores: NDArray[np.float32]) -> Gap:
        best = np.argpartition(-scores, _GUESSES)[:_GUESSES]
        ordered = best[np.argsort(-scores[best], kind="stable")].tolist()
        return Gap(list(filter(None, map(self._word, ordered))), scores.astype(np.float16))

    def _find_word(self, token: int) -> str | None:
        word = self._encoder.tokenizer.decode([token]).strip()
        return word if word.isalpha() and word.islower() and self._token(word) == token else None

    def _find_token(self, word: str) -> int | None:
        ids = self._encoder.tokenizer.encode(f" {word}", add_special_tokens=False).ids
        return ids[0] if len(ids) == 1 else None
