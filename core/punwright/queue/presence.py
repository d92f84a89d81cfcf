"""Workers say that they are alive, and which models they hold, by renewing a Redis key."""

import os
import socket
import threading
from collections.abc import Sequence
from contextlib import suppress
from typing import Any
from uuid import uuid4

from pydantic import BaseModel
from redis import Redis, RedisError

from punwright.errors import InvalidInput
from punwright.queue.messages import Models
from punwright.queue.tickets import Priority, line_key
from punwright.schemas.system import ModelPin

WORKERS_KEY = "punwright:workers"
_RENEW_SECONDS = 1
_LIFETIME_SECONDS = 4


class Presence(BaseModel):
    key: str
    queue: str
    host: str
    # Differs for each process that has had this key.
    life: str
    ready: bool = False
    # Within a role, the default comes first.
    models: list[ModelPin] = []
    # The ticket of the job's task that it is working on.
    running: int | None = None
    # Why it cannot get its models.
    problem: str | None = None


class Beacon:
    """Lives in the pool child, which holds the models, or in a worker that is on standby."""

    def __init__(self, redis: Redis, queue: str, *, standby: bool = False) -> None:
        self._redis = redis
        self._worker = os.getpid() if standby else os.getppid()
        host = socket.gethostname()
        # A replacement child takes over the key of the one that died.
        key = f"punwright:worker:{queue}:{host}:{self._worker}"
        self.presence = Presence(key=key, queue=queue, host=host, life=uuid4().hex)
        self._lock = threading.Lock()
        self._stopped = threading.Event()
        threading.Thread(target=self._keep_renewing, daemon=True).start()

    def update(self, **changes: Any) -> None:
        self.presence = self.presence.model_copy(update=changes)
        self._renew()

    def hand_over(self, seconds: int) -> None:
        """Stop, and leave the key standing for the pool child that is about to start."""
        self._stopped.set()
        with self._lock, suppress(RedisError):
            self._redis.expire(self.presence.key, seconds)

    def stop(self) -> None:
        self._stopped.set()
        with self._lock, suppress(RedisError):
            self._redis.delete(self.presence.key)

    def _keep_renewing(self) -> None:
        while self._worker in (os.getpid(), os.getppid()):
            self._renew()
            if self._stopped.wait(_RENEW_SECONDS):
                return
        # The worker was killed, and no task will ever reach this child again.
        self.stop()
        os._exit(1)

    def _renew(self) -> None:
        with self._lock, suppress(RedisError), self._redis.pipeline() as pipe:
            if not self._stopped.is_set():
                pipe.set(self.presence.key, self.presence.model_dump_json(), ex=_LIFETIME_SECONDS)
                pipe.sadd(WORKERS_KEY, self.presence.key)
                pipe.execute()


def live_workers(redis: Redis) -> list[Presence]:
    keys = sorted(redis.smembers(WORKERS_KEY))
    values = redis.mget(keys) if keys else []
    if gone := [key for key, value in zip(keys, values, strict=True) if value is None]:
        redis.srem(WORKERS_KEY, *gone)
    return [Presence.model_validate_json(value) for value in values if value]


def backlog(redis: Redis, queue: str) -> int:
    return sum(redis.llen(line_key(queue, priority)) for priority in Priority)


def wanted_key(queue: str) -> str:
    """Set by the gateway, to wake a worker on standby."""
    return f"punwright:wanted:{queue}"


def choose_models(held: Sequence[ModelPin], role: str | None, name: str | None) -> Models:
    """A worker's default in each role, and the model called `name` in one."""
    models = {pin.role: pin for pin in reversed(held)}
    if role and name is not None:
        choices = {pin.name: pin for pin in held if pin.role == role}
        if name not in choices:
            advice = f"choose from {', '.join(choices)}"
            raise InvalidInput(f"model: no {role} model called {name!r} is loaded; {advice}")
        models[role] = choices[name]
    return models
