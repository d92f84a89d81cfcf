"""The Celery app and the Redis connection, as every part of the stack sets them up."""

import ssl
from typing import Any

from celery import Celery
from kombu.exceptions import OperationalError
from redis import Redis, RedisError
from redis.backoff import ConstantBackoff
from redis.retry import Retry

from punwright.queue.messages import Message
from punwright.queue.tickets import Priority
from punwright.settings import Settings
from punwright.topology import Operation

REDIS_ERRORS = (RedisError, OperationalError)
SOCKET_TIMEOUT = 5

# A task that outlives the visibility timeout is handed out again, so it must be stopped sooner.
_TASK_TIME_LIMIT = 240
_VISIBILITY_TIMEOUT = 300
_MODEL_LOAD_LIMIT = 600


def make_app(settings: Settings) -> Celery:
    app = Celery("punwright", set_as_current=False)
    url = settings.broker_url
    app.conf.update(
        broker_url=url,
        broker_use_ssl={"ssl_cert_reqs": ssl.CERT_REQUIRED} if url.startswith("rediss") else None,
        broker_connection_max_retries=None,
        broker_channel_error_retry=True,
        broker_transport_options={
            "visibility_timeout": _VISIBILITY_TIMEOUT,
            "priority_steps": list(map(int, Priority)),
            "sep": ":",
            "socket_timeout": SOCKET_TIMEOUT,
            "socket_connect_timeout": SOCKET_TIMEOUT,
        },
        accept_content=["json"],
        task_ignore_result=True,
        task_acks_late=True,
        # The worker counts attempts itself, so a message that always kills it still ends.
        task_reject_on_worker_lost=True,
        task_acks_on_timeout=False,
        task_time_limit=_TASK_TIME_LIMIT,
        worker_prefetch_multiplier=1,
        worker_concurrency=1,
        # Forking after CUDA or OpenMP has started fails or hangs.
        worker_pool_start_method="spawn",
        worker_proc_alive_timeout=_MODEL_LOAD_LIMIT,
        worker_send_task_events=True,
        worker_cancel_long_running_tasks_on_connection_loss=False,
    )
    return app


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


def send(
    app: Celery,
    operation: Operation,
    message: Message,
    priority: Priority,
    expires: float | None = None,
) -> None:
    app.send_task(
        operation.name,
        [message.model_dump_json()],
        queue=operation.queue.name,
        priority=int(priority),
        expires=expires,
        # Task events carry the arguments to Flower unless they are given a stand-in.
        argsrepr=f"({len(message.items)} items, {message.to})",
        kwargsrepr="{}",
    )
