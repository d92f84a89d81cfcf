"""A queue whose large models are fetched and loaded only once somebody asks for them."""

import time
from contextlib import suppress
from pkgutil import resolve_name

from redis import Redis, RedisError

from punwright.console import say
from punwright.errors import SetupError
from punwright.models.store import ModelStore
from punwright.queue.presence import Beacon, backlog, wanted_key
from punwright.topology import Queue

_POLL_SECONDS = 0.5
# After a failure, so that callers learn of it and the source is not hammered.
_PAUSE_SECONDS = 60
_START_SECONDS = 30


def fetch_when_wanted(queue: Queue, store: ModelStore, redis: Redis) -> None:
    beacon = Beacon(redis, queue.name, standby=True)
    while True:
        while not _is_wanted(queue, redis):
            time.sleep(_POLL_SECONDS)
        try:
            for role in queue.roles:
                store.pull(role)
            resolve_name(f"punwright_{queue.service}.tasks:FETCHERS")[queue](store)
        except SetupError as error:
            say(f"Error: {error}")
            beacon.update(problem=str(error))
            time.sleep(_PAUSE_SECONDS)
            beacon.update(problem=None)
        else:
            return beacon.hand_over(_START_SECONDS)


def _is_wanted(queue: Queue, redis: Redis) -> bool:
    with suppress(RedisError):
        return bool(redis.exists(wanted_key(queue.name)) or backlog(redis, queue.name))
    return False
