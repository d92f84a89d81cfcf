"""The Celery worker for one queue. Its spawned pool child imports this module again."""

import gc
import logging
import os
import signal
import time
from pkgutil import resolve_name
from threading import Thread
from typing import Any

from celery import Celery, signals
from celery.exceptions import Reject
from celery.worker.consumer import Consumer
from celery.worker.request import Request
from redis import RedisError

from punwright.allocator import return_freed_memory
from punwright.handlers import Loaders
from punwright.jobs.runner import JobRunner
from punwright.jobs.store import JobStore
from punwright.jobs.sweeper import Sweeper
from punwright.models.store import ModelStore
from punwright.queue.app import make_app
from punwright.queue.connection import connect
from punwright.queue.executor import Executor
from punwright.queue.messages import Message
from punwright.queue.presence import Beacon
from punwright.schemas.system import ModelPin
from punwright.settings import load_settings
from punwright.topology import OPERATIONS, QUEUES, Operation, Queue

_QUEUE_VARIABLE = "_PUNWRIGHT_QUEUE"
_EVENT_SECONDS = 0.5

log = logging.getLogger(__name__)
settings = load_settings()
app = make_app(settings)
app.conf.imports = [__name__]
# The executor logs each task, so Celery's two further lines would only delay it.
for _name in ("celery.worker.strategy", "celery.app.trace"):
    logging.getLogger(_name).setLevel(logging.WARNING)


class _Child:
    """What the pool child holds between tasks."""

    beacon: Beacon
    executor: Executor


class _DiscreetRequest(Request):  # type: ignore[misc]
    def info(self, safe: bool = False) -> Any:
        """Celery would show Flower the arguments of a task that is waiting to start."""
        return super().info(safe=True)


class _UnhurriedConsumer(Consumer):  # type: ignore[misc]
    _next_flush = 0.0

    def on_send_event_buffered(self) -> None:
        """Celery would tell Flower of each step at once, while the task's caller waits."""
        if time.monotonic() >= self._next_flush:
            self._next_flush = time.monotonic() + _EVENT_SECONDS
            self.timer.call_after(_EVENT_SECONDS, self._flush_events)


def run_worker(queue: Queue) -> int:
    os.environ[_QUEUE_VARIABLE] = queue.name
    # Models spread their own work over the cores. These libraries' threads would only spin.
    for name in ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "RAYON_NUM_THREADS"):
        os.environ.setdefault(name, "1")
    app.set_current()
    gc.freeze()
    worker = app.Worker(
        hostname=f"{queue.name}.{os.getpid()}@{os.uname().nodename}",
        queues=[queue.name],
        pool_cls="prefork",
        consumer_cls=_UnhurriedConsumer,
        loglevel="INFO",
        quiet=True,
        without_gossip=True,
        without_mingle=True,
    )
    worker.start()
    return int(worker.exitcode or 0)


@signals.worker_process_init.connect  # type: ignore[untyped-decorator]
def _load_models(**_: Any) -> None:
    queue = QUEUES[os.environ[_QUEUE_VARIABLE]]
    _Child.beacon = Beacon(connect(settings), queue.name)
    # Lexicons are millions of objects, and each full collection would stop to walk them.
    gc.disable()
    try:
        store = ModelStore(settings)
        loaders: Loaders = resolve_name(f"punwright_{queue.service}.tasks:LOADERS")
        handlers = loaders[queue](store)
        models = [
            ModelPin(name=model.name, role=role, digest=model.digest)
            for role in queue.roles
            for model in store.served(role)
        ]
    except Exception:
        # Celery would log this and go on taking tasks that the child cannot run.
        log.exception("the %s worker could not load its models", queue.name)
        _Child.beacon.stop()
        os.kill(os.getppid(), signal.SIGKILL)
        os._exit(1)
    redis = connect(settings, patience=60)
    jobs = JobRunner(JobStore(redis))
    _Child.executor = Executor(handlers, models, redis, jobs)
    Thread(target=Sweeper(jobs, _Child.beacon.presence.key).keep_sweeping, daemon=True).start()
    gc.freeze()
    gc.enable()
    return_freed_memory()
    _Child.beacon.update(ready=True, models=models)


@signals.worker_process_shutdown.connect  # type: ignore[untyped-decorator]
def _withdraw(**_: Any) -> None:
    _Child.beacon.stop()


def _register(app: Celery, operation: Operation) -> None:
    def run(body: str) -> str:
        message = Message.model_validate_json(body)
        # The beacon's next renewal is soon enough: the sweeper looks twice.
        _Child.beacon.presence.running = message.ticket.number if message.ticket else None
        try:
            return _Child.executor.execute(operation, message)
        except RedisError as error:
            # Acknowledging now would leave a hole in a job.
            raise Reject(error, requeue=True) from error
        finally:
            _Child.beacon.presence.running = None

    app.task(run, name=operation.name, Request=_DiscreetRequest)


for _operation in OPERATIONS:
    _register(app, _operation)
