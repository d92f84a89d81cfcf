"""Carrying a job forward. Whoever finishes a step sends the steps that follow it."""

from collections import Counter, deque
from collections.abc import Iterable
from contextlib import suppress

from punwright.errors import NotFound
from punwright.handlers import Result
from punwright.jobs.store import Chunk, JobStore, Record
from punwright.pipelines import PIPELINES
from punwright.pipelines.flow import Call
from punwright.queue.envelope import envelope
from punwright.queue.messages import JobStep, Message
from punwright.queue.tickets import Priority, Ticket

# Errors that say nothing about the row itself.
RETRYABLE = ("crashed", "internal")
# A job of this many chunks at most goes ahead of larger ones.
_SMALL_JOB = 32


class JobRunner:
    def __init__(self, store: JobStore) -> None:
        self.store = store

    def complete(self, step: JobStep, results: list[Result]) -> None:
        self.store.put_step(step, results)
        self.advance(step.job_id, [step.chunk])

    def advance(self, job_id: str, chunks: Iterable[int]) -> None:
        """Send whatever these chunks wait for. One that is finished makes way for another."""
        waiting = deque(chunks)
        with suppress(NotFound):
            record = self.store.record(job_id)
            while waiting:
                if chunk := self.store.chunk(job_id, number := waiting.popleft()):
                    waiting += self._replay(record, number, chunk)

    def _replay(self, record: Record, number: int, chunk: Chunk) -> list[int]:
        """Run a chunk's flow as far as stored results allow."""
        pipeline, job_id = PIPELINES[record.spec.operation], record.spec.id
        results = chunk.results or [{}] * len(chunk.items)
        todo = [n for n, result in enumerate(results) if not result or _is_retryable(result)]
        flow = pipeline.start(
            [chunk.items[n] for n in todo], pipeline.options(**record.spec.options)
        )
        steps: list[JobStep] = []
        try:
            calls = next(flow)
            while True:
                outcomes = []
                for call in calls:
                    steps.append(
                        JobStep(job_id=job_id, round=record.round, chunk=number, number=len(steps))
                    )
                    outcomes.append(self._outcome(record, steps[-1], call))
                if None in outcomes:
                    return []
                calls = flow.send([outcome or [] for outcome in outcomes])
        except StopIteration as end:
            counts: Counter[str] = Counter()
            for place, result in zip(todo, end.value, strict=True):
                results[place] = result
                if "error" in result:
                    names = ["failed", *["retryable"] * _is_retryable(result)]
                else:
                    names = [f"count:{group}:{name}" for group, name in pipeline.tally(result)]
                for name in ("done", *names):
                    counts[name] += chunk.copies[place]
            return self.store.put_results(record, number, results, counts, steps)

    def _outcome(self, record: Record, step: JobStep, call: Call) -> list[Result] | None:
        if not call.items:
            return []
        results, is_out = self.store.step(step)
        if results is None and not is_out:
            pipeline, queue = PIPELINES[record.spec.operation], call.operation.queue.name
            main = pipeline.operations(pipeline.options(**record.spec.options))[0]
            priority = Priority.SMALL_JOB if record.chunks <= _SMALL_JOB else Priority.LARGE_JOB
            ticket = Ticket.draw(self.store.redis, queue, priority)
            message = Message(
                items=list(call.items),
                options=dict(call.options),
                models=record.pins.get(queue),
                model_name=record.spec.options.get("model") if call.operation is main else None,
                to=step,
                ticket=ticket,
                request_ids=[record.spec.request_id],
            )
            # Marked after sending: a crash in between repeats a step, and never loses one.
            self.store.redis.lpush(*envelope(call.operation, message, priority))
            self.store.mark_sent(step, ticket.model_dump_json())
        return results


def _is_retryable(result: Result) -> bool:
    return "error" in result and result["error"]["code"] in RETRYABLE
