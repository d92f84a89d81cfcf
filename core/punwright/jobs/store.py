"""Jobs in Redis."""

import json
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any, cast

from pydantic import TypeAdapter
from redis import Redis

from punwright.errors import Conflict, NotFound
from punwright.handlers import Result
from punwright.jobs import scripts
from punwright.jobs.keys import ACTIVE, index_of, keys_of
from punwright.jobs.spec import JobSpec
from punwright.pipelines.flow import Item
from punwright.queue.messages import JobStep, Models, Pins
from punwright.schemas.jobs import Job, JobState

_MODELS = TypeAdapter(Models)


@dataclass(frozen=True)
class Record:
    spec: JobSpec
    # Each retry is a new round, and the tasks of earlier ones no longer count.
    round: int
    chunks: int
    pages: int
    pins: Pins


@dataclass(frozen=True)
class Chunk:
    items: list[Item]
    # How many rows each item stands for.
    copies: list[int]
    # From an earlier round.
    results: list[Result] | None


class JobStore:
    def __init__(self, redis: Redis) -> None:
        # redis-py types each reply as bytes or text; this client decodes.
        self.redis: Any = redis
        self._scripts: dict[str, Any] = {}

    def commit(
        self, spec: JobSpec, staged: Sequence[str], sizes: Mapping[str, int], pins: Pins
    ) -> list[int]:
        """Make a job of staged rows and items, unless its id is taken. Returns its first chunks."""
        fields = {
            "spec": spec.model_dump_json(),
            "retention": spec.retention_seconds,
            "total": spec.total,
            **sizes,
            **{f"pins:{queue}": _MODELS.dump_json(models) for queue, models in pins.items()},
        }
        arguments = [spec.created_at.timestamp(), *(x for pair in fields.items() for x in pair)]
        keys = [*staged, index_of(spec.owner)]
        return list(self._run(scripts.COMMIT, spec.id, *arguments, keys=keys))

    def record(self, job_id: str, owner: str | None = None) -> Record:
        return _record(self._fields(job_id, owner))

    def job(self, job_id: str, owner: str | None = None) -> Job:
        fields = self._fields(job_id, owner)
        record, done = _record(fields), int(fields["done"])
        counts: dict[str, dict[str, int]] = {}
        for key in sorted(key for key in fields if key.startswith("count:")):
            _, group, name = key.split(":")
            counts.setdefault(group, {})[name] = int(fields[key])
        ended = fields.get("ended")
        return Job(
            **record.spec.model_dump(include=set(Job.model_fields)),
            state=cast(JobState, fields["state"]),
            done=done,
            failed=int(fields["failed"]),
            seconds_left=self._seconds_left(fields),
            expires_at=datetime.fromtimestamp(int(ended) + record.spec.retention_seconds, UTC)
            if ended
            else None,
            models=list(dict.fromkeys(p for pins in record.pins.values() for p in pins.values())),
            counts=counts,
            error=fields.get("error") or None,
        )

    def newest(self, owner: str, limit: int, offset: int = 0) -> list[Job]:
        jobs: list[Job] = []
        while len(jobs) < limit:
            start = offset + len(jobs)
            if not (ids := self.redis.zrevrange(index_of(owner), start, offset + limit - 1)):
                break
            for job_id in ids:
                try:
                    jobs.append(self.job(job_id))
                except NotFound:
                    self.redis.zrem(index_of(owner), job_id)
        return jobs

    def active(self) -> dict[str, int]:
        """The jobs under way, and the bytes that each one's results are still expected to need."""
        return {job_id: int(size) for job_id, size in self.redis.hgetall(ACTIVE).items()}

    def page(self, job_id: str, number: int) -> list[Any]:
        if (stored := self.redis.hget(keys_of(job_id).rows, number)) is None:
            raise _no_such_job(job_id)
        return list(json.loads(stored))

    def chunk(self, job_id: str, number: int) -> Chunk | None:
        """None unless the chunk is under way."""
        keys, pipe = keys_of(job_id), self.redis.pipeline()
        pipe.sismember(keys.open, number).hget(keys.items, number).hget(keys.results, number)
        is_open, stored, results = pipe.execute()
        return Chunk(*json.loads(stored), _loaded(results)) if is_open else None  # type: ignore[call-arg]

    def results(self, job_id: str, chunk: int) -> list[Result] | None:
        keys = keys_of(job_id)
        stored, exists = (
            self.redis.pipeline().hget(keys.results, chunk).exists(keys.record).execute()
        )
        if not exists:
            raise _no_such_job(job_id)
        return _loaded(stored)

    def open_chunks(self, job_id: str) -> tuple[set[int], dict[str, str]]:
        """The chunks under way, and the ticket of each step that is out."""
        keys = keys_of(job_id)
        chunks, tickets = self.redis.pipeline().smembers(keys.open).hgetall(keys.sent).execute()
        return set(map(int, chunks)), tickets

    def step(self, step: JobStep) -> tuple[list[Result] | None, bool]:
        """Its results if it is done, and whether its task is out."""
        keys, pipe = keys_of(step.job_id), self.redis.pipeline()
        stored, is_out = pipe.hget(keys.steps, step.field).hexists(keys.sent, step.field).execute()
        return _loaded(stored), is_out

    def start_step(self, step: JobStep) -> bool:
        """False if nobody needs it any more."""
        return bool(self._on_step(scripts.START_STEP, step))

    def mark_sent(self, step: JobStep, ticket: str) -> None:
        self._on_step(scripts.MARK_SENT, step, ticket)

    def forget_sent(self, job_id: str, field: str) -> None:
        self.redis.hdel(keys_of(job_id).sent, field)

    def put_step(self, step: JobStep, results: list[Result]) -> None:
        self._on_step(scripts.PUT_STEP, step, json.dumps(results))

    def put_results(
        self,
        record: Record,
        chunk: int,
        results: list[Result],
        counts: Counter[str],
        spent: Sequence[JobStep],
    ) -> list[int]:
        """`counts` are added to the record's, apart from `retryable`. Returns the next chunks."""
        retryable = counts.pop("retryable", 0)
        stored = json.dumps(results, separators=(",", ":"))
        arguments = [record.round, chunk, stored, retryable, json.dumps(counts)]
        fields = (step.field for step in spent)
        return list(self._run(scripts.PUT_RESULTS, record.spec.id, *arguments, *fields))

    def pin(self, job_id: str, queue: str, models: Models) -> Models:
        """For a job that was accepted while a queue had no worker: the first offer stands."""
        stored = self._run(scripts.PIN, job_id, f"pins:{queue}", _MODELS.dump_json(models))
        return _MODELS.validate_json(stored)

    def end(self, job_id: str, state: JobState, error: str = "") -> None:
        """End a job early. One that is already over stays as it is."""
        self._run(scripts.END, job_id, state, error)

    def reopen(self, job_id: str) -> list[int]:
        if (chunks := self._run(scripts.RETRY, job_id)) is None:
            raise Conflict("the job is still under way; retry its failed rows when it is over")
        return list(chunks)

    def delete(self, job_id: str, owner: str | None = None) -> None:
        index = index_of(self.record(job_id, owner).spec.owner)
        pipe = self.redis.pipeline()
        pipe.unlink(*keys_of(job_id)).hdel(ACTIVE, job_id).zrem(index, job_id).execute()

    def _seconds_left(self, fields: Mapping[str, str]) -> float | None:
        if fields["state"] != "running" or fields["done"] == fields["done_at_start"]:
            return None
        seconds, microseconds = self.redis.time()
        elapsed = seconds + microseconds / 1e6 - float(fields["started"])
        done, at_start, total = (int(fields[name]) for name in ("done", "done_at_start", "total"))
        return round(float(elapsed) * (total - done) / (done - at_start), 1)

    def _fields(self, job_id: str, owner: str | None) -> dict[str, str]:
        fields: dict[str, str] = self.redis.hgetall(keys_of(job_id).record)
        # Another key's job looks just like one that does not exist.
        if not fields or owner not in (None, json.loads(fields["spec"])["owner"]):
            raise _no_such_job(job_id)
        return fields

    def _on_step(self, script: str, step: JobStep, *more: str) -> Any:
        return self._run(script, step.job_id, step.round, step.chunk, step.field, *more)

    def _run(self, script: str, job_id: str, *arguments: Any, keys: Sequence[str] = ()) -> Any:
        if script not in self._scripts:
            self._scripts[script] = self.redis.register_script(script)
        return self._scripts[script]([*keys_of(job_id), ACTIVE, *keys], [job_id, *arguments])


def _record(fields: Mapping[str, str]) -> Record:
    pins = {
        name.removeprefix("pins:"): _MODELS.validate_json(value)
        for name, value in fields.items()
        if name.startswith("pins:")
    }
    round, chunks, pages = (int(fields[name]) for name in ("round", "chunks", "pages"))
    return Record(JobSpec.model_validate_json(fields["spec"]), round, chunks, pages, pins)


def _loaded(stored: str | None) -> list[Result] | None:
    return None if stored is None else cast(list[Result], json.loads(stored))


def _no_such_job(job_id: str) -> NotFound:
    return NotFound(
        f"there is no job with the id {job_id[:64]!r}; it may have expired or been deleted"
    )
