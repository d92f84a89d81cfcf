"""Carrying a job forward. Whoever finishes a step sends the steps that follow it."""

from contextlib import suppress
from itertools import chain

from celery import Celery

from punwright.errors import NotFound, item_error
from punwright.jobs.spec import JobSpec
from punwright.jobs.store import JobStore
from punwright.pipelines import PIPELINES
from punwright.pipelines.flow import Call, Flow, Item, Result, only_usable
from punwright.queue.app import send
from punwright.queue.messages import JobStep, Message
from punwright.readers.rows import Row

# A job has this many chunks under way, so a later job never queues behind all of it.
# Finishing chunk n starts chunk n + LANES, so stored jobs depend on this number.
LANES = 16


class JobRunner:
    def __init__(self, store: JobStore, app: Celery) -> None:
        self.store = store
        self._app = app

    def start(self, spec: JobSpec, rows: list[Row]) -> None:
        self.store.create(spec, rows)
        for chunk in range(min(LANES, spec.chunks)):
            self.advance(spec.id, chunk)

    def needs(self, step: JobStep) -> bool:
        return (
            self.store.is_active(step.job_id)
            and not self.store.has_results(step.job_id, step.chunk)
            and self.store.step(step.job_id, step.chunk, step.name) is None
        )

    def complete(self, step: JobStep, results: list[Result]) -> None:
        self.store.put_step(step.job_id, step.chunk, step.name, results)
        self.advance(step.job_id, step.chunk)

    def advance(self, job_id: str, first_chunk: int) -> None:
        """Send whatever a chunk waits for; if it is finished, go on down its lane."""
        with suppress(NotFound):
            spec = self.store.spec(job_id)
            for chunk in range(first_chunk, spec.chunks, LANES):
                if not self.store.is_active(job_id):
                    return
                if not self.store.has_results(job_id, chunk) and not self._replay(spec, chunk):
                    return

    def _replay(self, spec: JobSpec, chunk: int) -> bool:
        """Run a chunk's flow as far as stored results allow. True if that is to its end."""
        flow = _start_flow(spec, self.store.rows(spec.id, chunk))
        names: list[str] = []
        try:
            calls = next(flow)
            while True:
                stage = {f"{len(names) + place}": call for place, call in enumerate(calls)}
                names += stage
                results = [self._result(spec, chunk, name, call) for name, call in stage.items()]
                if None in results:
                    return False
                calls = flow.send([result or [] for result in results])
        except StopIteration as end:
            usable = (result for result in end.value if "error" not in result)
            tally = chain.from_iterable(map(PIPELINES[spec.operation].tally, usable))
            self.store.put_results(spec.id, chunk, end.value, tally, names)
            return True

    def _result(self, spec: JobSpec, chunk: int, name: str, call: Call) -> list[Result] | None:
        if not call.items:
            return []
        results = self.store.step(spec.id, chunk, name)
        if results is None and not self.store.was_sent(spec.id, chunk, name):
            message = Message(
                items=list(call.items),
                options=dict(call.options),
                models=spec.pins[call.operation.queue.name],
                to=JobStep(job_id=spec.id, chunk=chunk, name=name),
            )
            # Marked after sending: a crash in between repeats a step, and never loses one.
            send(self._app, call.operation, message)
            self.store.mark_sent(spec.id, chunk, name)
        return results


def _start_flow(spec: JobSpec, rows: list[Row]) -> Flow:
    pipeline = PIPELINES[spec.operation]
    options = pipeline.options(**spec.options)
    errors = [
        item_error("bad_row", f"row {row.number}: {row.problem}") if row.problem else None
        for row in rows
    ]
    items = [_item(row, spec.fields) for row in rows]
    return only_usable(items, errors, lambda usable: pipeline.start(usable, options))


def _item(row: Row, fields: dict[str, str]) -> Item:
    cells = {name: row.cells.get(column) for name, column in fields.items()}
    return {name: "" if cell is None else cell for name, cell in cells.items()}
