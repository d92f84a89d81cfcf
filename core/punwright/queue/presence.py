"""Workers say that they are alive, and which models they hold, by renewing a Redis key."""

import os
import socket
import threading
from collections.abc import Sequence
from contextlib import suppress

from pydantic import BaseModel
from redis import Redis, RedisError

from punwright.schemas.system import ModelPin

WORKERS_KEY = "punwright:workers"
_RENEW_SECONDS = 1
_LIFETIME_SECONDS = 4


class Presence(BaseModel):
    key: str
    queue: str
    host: str
    ready: bool = False
    # Within a role, the default comes first.
    models: list[ModelPin] = []


class Beacon:
    """Lives in the pool child, because that is the process that holds the models."""

    def __init__(self, redis: Redis, queue: str) -> None:
        self._redis = redis
        self._parent = os.getppid()
        host = socket.gethostname()
        # A replacement child takes over the key of the one that died.
        self._key = f"punwright:worker:{queue}:{host}:{self._parent}"
        self._presence = Presence(key=self._key, queue=queue, host=host)
        self._lock = threading.Lock()
        self._stopped = threading.Event()
        threading.Thread(target=self._keep_renewing, daemon=True).start()

    def announce_ready(self, models: Sequence[ModelPin]) -> None:
        self._presence = self._presence.model_copy(update={"ready": True, "models": list(models)})
        self._renew()

    def stop(self) -> None:
        self._stopped.set()
        with self._lock, suppress(RedisError):
            self._redis.delete(self._key)

    def _keep_renewing(self) -> None:
        while os.getppid() == self._parent:
            self._renew()
            if self._stopped.wait(_RENEW_SECONDS):
                return
        # The worker was killed, and no task will ever reach this child again.
        self.stop()
        os._exit(1)

    def _renew(self) -> None:
        with self._lock, suppress(RedisError), self._redis.pipeline() as pipe:
            if not self._stopped.is_set():
                pipe.set(self._key, self._presence.model_dump_json(), ex=_LIFETIME_SECONDS)
                pipe.sadd(WORKERS_KEY, self._key)
                pipe.execute()


def live_workers(redis: Redis) -> list[Presence]:
    keys = sorted(redis.smembers(WORKERS_KEY))
    values = redis.mget(keys) if keys else []
    if gone := [key for key, value in zip(keys, values, strict=True) if value is None]:
        redis.srem(WORKERS_KEY, *gone)
    return [Presence.model_validate_json(value) for value in values if value]
