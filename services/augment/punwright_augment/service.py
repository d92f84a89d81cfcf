"""What every strategy is given, and what is done with its variants."""

import random
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Protocol

from punwright.handlers import Handler, Result
from punwright_augment.protection import Span, protected_spans


@dataclass(frozen=True)
class Source:
    text: str
    protected: list[Span]
    rng: random.Random


class Strategy(Protocol):
    model: str
    # Why a text may get fewer variants than were asked for.
    shortfall: str

    def vary(self, sources: Sequence[Source], n: int) -> list[list[str]]: ...


def handler(strategy: Strategy) -> Handler:
    def run(
        texts: list[str], n: int, seed: int | None, protect: list[str], **_: Any
    ) -> list[Result]:
        sources = [Source(t, protected_spans(t, protect), _rng(seed, t)) for t in texts]
        results = []
        for source, made in zip(sources, strategy.vary(sources, n), strict=True):
            variants = [text for text in dict.fromkeys(made) if text != source.text][:n]
            short = len(variants) < n
            note = f"made {len(variants)} of {n}, because {strategy.shortfall}" if short else None
            results.append({"texts": variants, "model": strategy.model, "note": note})
        return results

    return run


def _rng(seed: int | None, text: str) -> random.Random:
    """A generator per text, so that its variants do not depend on what it is batched with."""
    return random.Random(None if seed is None else f"{seed}:{text}")
