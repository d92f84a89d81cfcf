"""What every strategy is given, and what is done with its variants."""

import random
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Protocol

from punwright.handlers import Handler, Result
from punwright.text import Span


@dataclass(frozen=True)
class Source:
    text: str
    protected: Sequence[Span]
    rng: random.Random
    pun: Span | None = None
    # Further inputs and options, for the strategy that needs them.
    extra: Mapping[str, Any] = field(default_factory=dict)

    def touches(self, start: int, end: int) -> bool:
        return any(start < to and end > since for since, to in self.protected)


@dataclass(frozen=True)
class Draft:
    text: str
    model: str
    # How it was made, where a strategy has several ways.
    via: str | None = None


class Strategy(Protocol):
    # Why a text may get fewer variants than were asked for.
    shortfall: str

    def vary(self, source: Source, n: int) -> Iterable[Draft]:
        """Drafts, best first. Only as many are taken as it needs to get `n` different ones."""


def handler(strategy: Strategy) -> Handler:
    """Each text is worked on alone, so that its variants never depend on its batchmates."""

    def vary(item: Result, n: int, seed: int | None) -> Result:
        text = item["text"]
        rng = random.Random(None if seed is None else f"{seed}:{text}")
        drafts: dict[str, Draft] = {}
        for draft in strategy.vary(Source(text, item["protected"], rng, item["pun"], item), n):
            if draft.text != text:
                drafts.setdefault(draft.text, draft)
            if len(drafts) == n:
                break
        note = f"made {len(drafts)} of {n}, because {strategy.shortfall}"
        return {
            "drafts": list(map(vars, drafts.values())),
            "note": note if len(drafts) < n else None,
        }

    return lambda items, n, seed: [vary(item, n, seed) for item in items]
