"""Which workers are alive, and which model each call should get."""

import asyncio
import time
from collections.abc import Sequence

from redis import Redis

from punwright.errors import InvalidInput, Unavailable
from punwright.queue.messages import Pins
from punwright.queue.presence import Presence, live_workers
from punwright.schemas.system import ModelPin, ServiceState
from punwright.topology import Operation, Queue, queues_of

_FRESH_SECONDS = 0.5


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

    async def pin(self, operations: Sequence[Operation], model: str | None = None) -> Pins:
        """The models that will run: `model` for the first operation, and defaults elsewhere."""
        pins: Pins = {}
        for operation in operations:
            models = (await self.ready(operation.queue))[0].models
            pins.setdefault(operation.queue.name, {pin.role: pin for pin in reversed(models)})
            if model is not None and operation is operations[0] and operation.role:
                pins[operation.queue.name][operation.role] = _named(models, operation.role, model)
        return pins


def _named(models: Sequence[ModelPin], role: str, name: str) -> ModelPin:
    choices = {pin.name: pin for pin in models if pin.role == role}
    if name not in choices:
        raise InvalidInput(
            f"model: no {role} model called {name!r} is loaded; choose from {', '.join(choices)}"
        )
    return choices[name]
