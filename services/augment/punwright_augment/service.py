"""What every strategy is given, and what is done with its variants."""

import random
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from itertools import islice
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


@dataclass
class Ask:
    """Work for a model. Texts that ask for the same `run` share one batch."""

    run: Callable[[list[Any]], list[Any]]
    items: Sequence[Any]
    # One per item, by the time the strategy that yielded this goes on.
    answers: list[Any] = field(default_factory=list)


class Strategy(Protocol):
    # Why a text may get fewer variants than were asked for.
    shortfall: str

    def vary(self, source: Source, n: int) -> Iterator[Draft | Ask]:
        """Drafts, best first. Only as many are taken as it needs to get `n` different ones."""


class _Work:
    def __init__(self, strategy: Strategy, item: Result, n: int, seed: int | None) -> None:
        self._text, self._wanted, self._shortfall = item["text"], n, strategy.shortfall
        rng = random.Random(None if seed is None else f"{seed}:{self._text}")
        self._steps = strategy.vary(
            Source(self._text, item["protected"], rng, item["pun"], item), n
        )
        self._drafts: dict[str, Draft] = {}

    def next_ask(self) -> Ask | None:
        while len(self._drafts) < self._wanted and (step := next(self._steps, None)):
            if isinstance(step, Ask):
                return step
            if step.text != self._text:
                self._drafts.setdefault(step.text, step)
        return None

    def result(self) -> Result:
        note = f"made {len(self._drafts)} of {self._wanted}, because {self._shortfall}"
        drafts = list(map(vars, self._drafts.values()))
        return {"drafts": drafts, "note": note if len(drafts) < self._wanted else None}


def handler(strategy: Strategy) -> Handler:
    def vary(items: list[Result], n: int, seed: int | None) -> list[Result]:
        works = [_Work(strategy, item, n, seed) for item in items]
        while asks := list(filter(None, map(_Work.next_ask, works))):
            # With a seed, a near tie must fall the same way whatever a text is batched with.
            _answer(_sharing(asks) if seed is None else [[ask] for ask in asks])
        return [work.result() for work in works]

    return vary


def _sharing(asks: list[Ask]) -> list[list[Ask]]:
    return [[ask for ask in asks if ask.run == run] for run in dict.fromkeys(a.run for a in asks)]


def _answer(batches: list[list[Ask]]) -> None:
    def answer(batch: list[Ask]) -> None:
        items = [item for ask in batch for item in ask.items]
        answers = iter(batch[0].run(items) if items else [])
        for ask in batch:
            ask.answers = list(islice(answers, len(ask.items)))

    # A generator works on two batches at a time.
    with ThreadPoolExecutor(2) as pool:
        list(pool.map(answer, batches))
