"""Finding the steps of jobs that went missing, and sending them again.

A task is lost when its worker is killed, or when Redis or the sender dies at the wrong moment.
"""

import logging
import time
from contextlib import suppress

from redis import RedisError

from punwright.jobs.runner import JobRunner
from punwright.queue.presence import live_workers
from punwright.queue.tickets import Ticket

_SECONDS_BETWEEN_SWEEPS = 3
_SWEEPER_KEY = "punwright:sweeper"

log = logging.getLogger(__name__)


class Sweeper:
    def __init__(self, runner: JobRunner, name: str) -> None:
        self._runner, self._store, self._name = runner, runner.store, name
        self._suspects: set[tuple[str, int, str]] = set()

    def keep_sweeping(self) -> None:
        """Every worker runs this, and one of them at a time does the work."""
        redis, lifetime = self._store.redis, 3 * _SECONDS_BETWEEN_SWEEPS
        while True:
            time.sleep(_SECONDS_BETWEEN_SWEEPS)
            try:
                with suppress(RedisError):
                    if self._store.active():
                        redis.set(_SWEEPER_KEY, self._name, ex=lifetime, nx=True)
                        if redis.get(_SWEEPER_KEY) == self._name:
                            redis.expire(_SWEEPER_KEY, lifetime)
                            self.sweep()
            except Exception as error:
                log.error("the sweep failed with %s", type(error).__name__)

    def sweep(self) -> None:
        """Acts on what two sweeps in a row find, since a task may be just changing hands."""
        workers = live_workers(self._store.redis)
        running = {worker.running for worker in workers}
        served = {worker.queue for worker in workers}
        suspects = set()
        for job_id in self._store.active():
            idle, tickets = self._store.open_chunks(job_id)
            for field, stored in tickets.items():
                ticket, chunk = Ticket.model_validate_json(stored), int(field.partition(":")[0])
                idle.discard(chunk)
                is_unattended = ticket.queue in served and ticket.number not in running
                if is_unattended and not ticket.is_in_line(self._store.redis):
                    suspects.add(suspect := (job_id, chunk, stored))
                    if suspect in self._suspects:
                        log.warning("job %s: step %s was lost, and is sent again", job_id, field)
                        self._store.forget_sent(job_id, field)
                        self._runner.advance(job_id, [chunk])
            suspects |= {(job_id, chunk, "") for chunk in idle}
            if stalled := [chunk for chunk in idle if (job_id, chunk, "") in self._suspects]:
                self._runner.advance(job_id, stalled)
        self._suspects = suspects
