"""Merging concurrent requests into tasks, and splitting large ones.

An idle worker gets a task at once. Requests that arrive while every worker is busy wait
together, and share the next task.
"""

import asyncio
import json
from collections import deque
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field, replace
from typing import Any

from punwright.pipelines.flow import Call, Result
from punwright.schemas.system import ModelPin

Models = dict[str, ModelPin]
_Slot = tuple[Any, asyncio.Future[Result]]


@dataclass
class _Line:
    """Requests that can share a task: the same operation, options and models."""

    requests: deque[deque[_Slot]] = field(default_factory=deque)
    senders: set[asyncio.Task[Any]] = field(default_factory=set)

    def take(self, count: int) -> list[_Slot]:
        """Items from each request in turn, so that a short one never waits out a long one."""
        taken: list[_Slot] = []
        while self.requests and len(taken) < count:
            request = self.requests.popleft()
            slot = request.popleft()
            if not slot[1].done():
                taken.append(slot)
            if request:
                self.requests.append(request)
        return taken


class Batcher:
    def __init__(self, send: Callable[[Call, Models], Awaitable[list[Result]]]) -> None:
        self._send = send
        self._lines: dict[str, _Line] = {}

    async def run(self, call: Call, models: Models, workers: int) -> list[Result]:
        key = json.dumps([call.operation.name, call.options, models], default=str)
        line = self._lines.setdefault(key, _Line())
        futures = [asyncio.Future[Result]() for _ in call.items]
        line.requests.append(deque(zip(call.items, futures, strict=True)))
        chunks = -(-len(futures) // call.operation.chunk_size)
        for _ in range(min(chunks, workers - len(line.senders))):
            line.senders.add(asyncio.create_task(self._drain(key, line, call, models)))
        try:
            return await asyncio.gather(*futures)
        finally:
            # After a failure, the request's other items are not worth sending.
            for future in futures:
                future.cancel()

    async def _drain(self, key: str, line: _Line, call: Call, models: Models) -> None:
        while slots := line.take(call.operation.chunk_size):
            try:
                results = await self._send(replace(call, items=[i for i, _ in slots]), models)
                for (_, future), result in zip(slots, results, strict=True):
                    if not future.done():
                        future.set_result(result)
            except Exception as error:
                for _, future in slots:
                    if not future.done():
                        future.set_exception(error)
        line.senders.discard(asyncio.current_task())
        if not line.senders:
            del self._lines[key]
