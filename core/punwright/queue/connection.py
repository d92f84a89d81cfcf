"""The Redis connection, as every part of the stack sets it up."""

from typing import Any

from redis import Redis
from redis.backoff import ConstantBackoff
from redis.retry import Retry

from punwright.settings import Settings

SOCKET_TIMEOUT = 5


def redis_options() -> dict[str, Any]:
    return {
        "decode_responses": True,
        "socket_timeout": SOCKET_TIMEOUT,
        "socket_connect_timeout": SOCKET_TIMEOUT,
    }


def connect(settings: Settings, *, patience: int = 1) -> Redis:
    """`patience` is how many times to try again, half a second apart, when Redis is away."""
    retry = Retry(ConstantBackoff(0.5), patience)
    return Redis.from_url(settings.broker_url, retry=retry, **redis_options())
