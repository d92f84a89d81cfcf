"""The Redis connection, as every part of the stack sets it up."""

from contextlib import suppress
from typing import Any

from redis import Redis, RedisError
from redis.backoff import ConstantBackoff
from redis.exceptions import BusyLoadingError
from redis.retry import Retry

from punwright.errors import SetupError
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


def require_redis(settings: Settings) -> None:
    try:
        with connect(settings) as redis, suppress(BusyLoadingError):
            redis.ping()
    except RedisError as error:
        hint = "check PUNWRIGHT_REDIS_URL" if settings.redis_url else "set PUNWRIGHT_REDIS_URL"
        raise SetupError(f"Redis does not answer ({str(error).rstrip('.')}); {hint}") from None
