"""Merging concurrent requests into tasks, and splitting large ones.

An idle worker gets a task at once. Requests that arrive while every worker is busy wait
together, and share the next task.
"""

import asyncio
import json
from collections import Counter, deque
from collections.abc import Callable, Coroutine
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from punwright.handlers import Result
from punwright.pipelines.flow import Call
from punwright.queue.messages import Models
from punwright.topology import Operation, chars_of

Send = Callable[[Call, Models, list[str]], Coroutine[Any, Any, list[Result]]]


class _Slot(NamedTuple):
    item: Any
    result: asyncio.Future[Result]
    request_id: str


@dataclass
class _Line:
    """Requests that can share a task: the same operation, options and models."""

    requests: deque[deque[_Slot]] = field(default_factory=deque)
    senders: set[asyncio.Task[Any]] = field(default_factory=set)

    def take(self, operation: Operation) -> list[_Slot]:
        """Items from each request in turn, so that a short one never waits out a long one."""
        taken: list[_Slot] = []
        chars = 0
        while self.requests and not operation.is_full(len(taken), chars):
            request = self.requests.popleft()
            slot = request.popleft()
            if not slot.result.done():
                taken.append(slot)
                chars += chars_of(slot.item)
            if request:
                self.requests.append(request)
        return taken


class Batcher:
    def __init__(self, send: Send) -> None:
        self._send = send
        self._lines: dict[str, _Line] = {}
        # By queue: the items of the calls that have not been answered yet.
        self.waiting: Counter[str] = Counter()

    async def run(self, call: Call, models: Models, workers: int, request_id: str) -> list[Result]:
        key = json.dumps([call.operation.name, call.options, models], default=str)
        line = self._lines.setdefault(key, _Line())
        slots = [_Slot(item, asyncio.Future(), request_id) for item in call.items]
        line.requests.append(deque(slots))
        chunks = -(-len(slots) // call.operation.chunk_size)
        for _ in range(min(chunks, workers - len(line.senders))):
            line.senders.add(asyncio.create_task(self._drain(key, line, call, models)))
        self.waiting[call.operation.queue.name] += len(slots)
        try:
            return await asyncio.gather(*(slot.result for slot in slots))
        finally:
            self.waiting[call.operation.queue.name] -= len(slots)
            # After a failure, or when the caller has gone, the other items are not worth sending.
            for slot in slots:
                slot.result.cancel()

    async def _drain(self, key: str, line: _Line, call: Call, models: Models) -> None:
        while slots := line.take(call.operation):
            batch = replace(call, items=[slot.item for slot in slots])
            request_ids = list(dict.fromkeys(slot.request_id for slot in slots))
            sending = asyncio.create_task(self._send(batch, models, request_ids))
            abandoned = asyncio.gather(*(slot.result for slot in slots), return_exceptions=True)
            ends: list[asyncio.Future[Any]] = [sending, abandoned]
            await asyncio.wait(ends, return_when=asyncio.FIRST_COMPLETED)
            if sending.cancel():
                continue
            error = sending.exception()
            for place, slot in enumerate(slots):
                if slot.result.done():
                    continue
                if error:
                    slot.result.set_exception(error)
                else:
                    slot.result.set_result(sending.result()[place])
        line.senders.discard(asyncio.current_task())
        if not line.senders:
            del self._lines[key]
