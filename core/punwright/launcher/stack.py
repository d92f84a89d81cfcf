"""The whole stack on one machine."""

import os
import sys
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import httpx
from filelock import FileLock, Timeout
from redis import RedisError

from punwright.console import say
from punwright.errors import SetupError
from punwright.launcher.ports import free_ports, require_free
from punwright.launcher.redis_server import redis_executable, write_config
from punwright.launcher.supervisor import POLL_SECONDS, Part, Supervisor
from punwright.models.store import ModelStore
from punwright.queue.connection import connect, require_redis
from punwright.queue.presence import live_workers
from punwright.settings import LOOPBACK, Settings, local_url, require_key_beyond_loopback
from punwright.topology import Queue, queues_of, roles_of

_START_SECONDS = 600


def punwright_part(name: str, *arguments: str) -> Part:
    # -P: a file in the user's folder must not stand in for a module.
    return Part(name, [sys.executable, "-P", "-m", "punwright", *arguments])


def worker_part(queue: Queue) -> Part:
    return punwright_part(f"{queue.name} worker", "worker", queue.service, "--queue", queue.name)


@contextmanager
def running_stack(
    settings: Settings, services: Sequence[str], *, flower: bool
) -> Iterator[Supervisor]:
    """Fetch what is missing, start every part, and wait until all of them answer."""
    require_key_beyond_loopback(settings)
    urls = [f"{local_url(settings.gateway_host, settings.gateway_port)}/healthz"]
    require_free(settings.gateway_host, settings.gateway_port, "gateway")
    if flower:
        urls.append(f"{local_url(settings.flower_host, settings.flower_port)}/healthcheck")
        require_free(settings.flower_host, settings.flower_port, "Flower dashboard")
    if settings.redis_url:
        require_redis(settings)
    else:
        require_free(LOOPBACK, settings.redis_port, "Redis server")

    with ExitStack() as stack:
        stack.enter_context(_sole_user_of(settings.data_dir))
        store = ModelStore(settings)
        for role in roles_of(*services):
            store.pull(role)

        supervisor = stack.enter_context(
            Supervisor(_environment(settings), settings.data_dir / "logs")
        )
        if not settings.redis_url:
            command = [str(redis_executable(settings)), str(write_config(settings))]
            supervisor.start(Part("redis", command, stops_last=True))
        redis = stack.enter_context(connect(settings, patience=0))
        _wait(supervisor, "Redis", redis.ping)

        say(f"Starting the gateway and {', '.join(services)}")
        supervisor.start(punwright_part("gateway", "gateway"))
        if flower:
            supervisor.start(punwright_part("flower", "flower"))
        # A configured Redis may have workers from elsewhere, and these are not the ones awaited.
        others = {worker.key for worker in live_workers(redis)}
        for queue in queues_of(*services, on_request=True):
            supervisor.start(worker_part(queue))

        def workers_ready() -> bool:
            ready = {w.queue for w in live_workers(redis) if w.ready and w.key not in others}
            return ready >= {queue.name for queue in queues_of(*services)}

        _wait(supervisor, "the workers", workers_ready)
        with httpx.Client(trust_env=False) as http:
            _wait(supervisor, "the gateway", lambda: all(http.get(u).is_success for u in urls))
        yield supervisor


@contextmanager
def temporary_stack(settings: Settings, services: Sequence[str]) -> Iterator[str]:
    """A private stack on free ports, which keeps nothing. Yields the gateway's URL."""
    gateway_port, redis_port = free_ports(2)
    with TemporaryDirectory(prefix="punwright-") as folder:
        private = settings.model_copy(
            update={
                "redis_url": None,
                "redis_port": redis_port,
                "gateway_host": LOOPBACK,
                "gateway_port": gateway_port,
                "data_dir": Path(folder),
            }
        )
        with running_stack(private, services, flower=False) as supervisor:
            finished = threading.Event()
            watcher = threading.Thread(target=supervisor.keep_alive, args=[finished])
            watcher.start()
            try:
                yield local_url(LOOPBACK, gateway_port)
            finally:
                finished.set()
                watcher.join()


@contextmanager
def _sole_user_of(data_dir: Path) -> Iterator[None]:
    """Two Redis servers appending to one file would ruin the jobs in it."""
    data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
    lock = FileLock(data_dir / "stack.lock")
    try:
        lock.acquire(timeout=0)
    except Timeout:
        raise SetupError(
            f"another stack is using {data_dir}; stop it, or set PUNWRIGHT_DATA_DIR"
        ) from None
    try:
        yield
    finally:
        lock.release()


def _environment(settings: Settings) -> dict[str, str]:
    return {
        **os.environ,
        "PUNWRIGHT_REDIS_URL": settings.broker_url,
        "PUNWRIGHT_GATEWAY_HOST": settings.gateway_host,
        "PUNWRIGHT_GATEWAY_PORT": str(settings.gateway_port),
        "PYTHONUNBUFFERED": "1",
        "PUNWRIGHT_DATA_DIR": str(settings.data_dir),
    }


def _wait(supervisor: Supervisor, what: str, is_ready: Callable[[], object]) -> None:
    deadline = time.monotonic() + _START_SECONDS
    while time.monotonic() < deadline:
        supervisor.require_alive()
        with suppress(RedisError, httpx.TransportError):
            if is_ready():
                return
        time.sleep(POLL_SECONDS)
    raise SetupError(f"{what} did not start in {_START_SECONDS} s")
