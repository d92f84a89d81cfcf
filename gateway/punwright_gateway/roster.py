"""Which workers are alive, and which model each call should get."""

import asyncio
import time
from collections.abc import Sequence
from contextlib import suppress

from redis import Redis

from punwright.errors import Unavailable
from punwright.queue.messages import Pins
from punwright.queue.presence import Presence, choose_models, live_workers, wanted_key
from punwright.schemas.system import ServiceState
from punwright.topology import Operation, Queue, queues_of

_FRESH_SECONDS = 0.5
_WANTED_SECONDS = 10


class Roster:
    def __init__(self, redis: Redis) -> None:
        self._redis = redis
        self._reading: asyncio.Task[list[Presence]] | None = None
        self._read_at = 0.0

    async def workers(self) -> list[Presence]:
        # Callers share one reading, and so one failure when Redis is away.
        stale = time.monotonic() - self._read_at > _FRESH_SECONDS
        if self._reading is None or (stale and self._reading.done()):
            self._read_at = time.monotonic()
            self._reading = asyncio.create_task(asyncio.to_thread(live_workers, self._redis))
        return await asyncio.shield(self._reading)

    async def ready(self, queue: Queue) -> list[Presence]:
        """A queue's ready workers, of which there is at least one."""
        present = [worker for worker in await self.workers() if worker.queue == queue.name]
        if ready := [worker for worker in present if worker.ready]:
            return ready
        service = queue.service
        if problem := next(filter(None, (worker.problem for worker in present)), None):
            raise Unavailable(f"the {queue.name} worker cannot get its models: {problem}", service)
        if present and queue.on_request:
            await asyncio.to_thread(self._redis.set, wanted_key(queue.name), 1, ex=_WANTED_SECONDS)
            reason = f"{queue.name} is being fetched and loaded, which takes minutes the first time"
            raise Unavailable(f"{reason}; retry shortly", service, loading=True)
        if present:
            raise Unavailable(f"the {service} service is loading its models", service, loading=True)
        raise Unavailable(
            f"the {service} service is down; start it with `punwright worker {service}`", service
        )

    async def state(self, service: str) -> ServiceState:
        try:
            for queue in queues_of(service):
                await self.ready(queue)
        except Unavailable as error:
            return "loading" if error.loading else "down"
        return "ready"

    async def pin(
        self, operations: Sequence[Operation], model: str | None = None, *, or_later: bool = False
    ) -> Pins:
        """The models that will run: `model` for the first operation, and defaults elsewhere.

        With `or_later`, a queue that has no worker yet is left out.
        """
        pins: Pins = {}
        for operation in operations:
            if (name := operation.queue.name) not in pins:
                with suppress(*[Unavailable] * or_later):
                    held = (await self.ready(operation.queue))[0].models
                    pins[name] = choose_models(held, operation.role, model)
            model = None
        return pins
