"""The Celery worker for one queue. Its spawned pool child imports this module again."""

import gc
import logging
import os
import time
from typing import TYPE_CHECKING, Any

from celery import Celery, signals
from celery.worker.consumer import Consumer
from celery.worker.request import Request

from punwright.queue.app import make_app
from punwright.settings import load_settings
from punwright.topology import OPERATIONS, QUEUES, Operation, Queue

if TYPE_CHECKING:
    from punwright.queue.child import Child

_QUEUE_VARIABLE = "_PUNWRIGHT_QUEUE"
_EVENT_SECONDS = 0.5

settings = load_settings()
app = make_app(settings)
app.conf.imports = [__name__]
# The executor logs each task, so Celery's two further lines would only delay it.
for _name in ("celery.worker.strategy", "celery.app.trace"):
    logging.getLogger(_name).setLevel(logging.WARNING)


class _Pool:
    child: "Child"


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
def _start_child(**_: Any) -> None:
    # The parent only passes tasks on, and starts sooner without these imports.
    from punwright.queue.child import Child

    _Pool.child = Child(QUEUES[os.environ[_QUEUE_VARIABLE]], settings)


@signals.worker_process_shutdown.connect  # type: ignore[untyped-decorator]
def _withdraw(**_: Any) -> None:
    _Pool.child.beacon.stop()


def _register(app: Celery, operation: Operation) -> None:
    def run(body: str) -> str:
        return _Pool.child.run(operation, body)

    app.task(run, name=operation.name, Request=_DiscreetRequest)


for _operation in OPERATIONS:
    _register(app, _operation)
