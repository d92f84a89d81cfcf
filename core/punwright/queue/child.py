"""A worker's pool child: the process that holds the models and runs the tasks."""

import gc
import logging
import os
import signal
import time
from pkgutil import resolve_name
from threading import Event, Thread

from celery.exceptions import Reject
from redis import RedisError

from punwright.allocator import return_freed_memory
from punwright.handlers import Loaders
from punwright.jobs.runner import JobRunner
from punwright.jobs.store import JobStore
from punwright.jobs.sweeper import Sweeper
from punwright.models.store import ModelStore
from punwright.queue.connection import connect
from punwright.queue.executor import Executor
from punwright.queue.messages import Message
from punwright.queue.presence import Beacon
from punwright.schemas.system import ModelPin
from punwright.settings import Settings
from punwright.topology import Operation, Queue

_IDLE_SECONDS = 1

log = logging.getLogger(__name__)


class Child:
    def __init__(self, queue: Queue, settings: Settings) -> None:
        self.beacon = Beacon(connect(settings), queue.name)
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
            self.beacon.stop()
            os.kill(os.getppid(), signal.SIGKILL)
            os._exit(1)
        redis = connect(settings, patience=60)
        jobs = JobRunner(JobStore(redis))
        self._executor = Executor(handlers, models, redis, jobs)
        Thread(target=Sweeper(jobs, self.beacon.presence.key).keep_sweeping, daemon=True).start()
        gc.freeze()
        gc.enable()
        return_freed_memory()
        self._has_worked = Event()
        Thread(target=self._tidy_when_idle, daemon=True).start()
        self.beacon.update(ready=True, models=models)

    def run(self, operation: Operation, body: str) -> str:
        message = Message.model_validate_json(body)
        # The beacon's next renewal is soon enough: the sweeper looks twice.
        self.beacon.presence.running = message.ticket.number if message.ticket else None
        try:
            return self._executor.execute(operation, message)
        except RedisError as error:
            # Acknowledging now would leave a hole in a job.
            raise Reject(error, requeue=True) from error
        finally:
            self.beacon.presence.running = None
            self._has_worked.set()

    def _tidy_when_idle(self) -> None:
        """Not after each task, since the next one would have to fault the pages in again."""
        while self._has_worked.wait():
            self._has_worked.clear()
            time.sleep(_IDLE_SECONDS)
            if not self._has_worked.is_set():
                return_freed_memory()
