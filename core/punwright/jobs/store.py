"""Jobs in Redis. Each write is atomic, and harmless when it is repeated."""

import json
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any, cast

from redis import Redis

from punwright.errors import NotFound
from punwright.jobs.spec import JobSpec
from punwright.pipelines.flow import Result
from punwright.readers.rows import Row
from punwright.schemas.jobs import Job, JobState

_INDEX = "punwright:jobs"

# Every script gets a job's four keys: its record, its rows, its unfinished steps and its results.
_PRELUDE = """
local record, rows, steps, results = unpack(KEYS)
local state = redis.call('HGET', record, 'state')
if state ~= 'queued' and state ~= 'running' then return 0 end
local function finish(final_state)
    redis.call('HSET', record, 'state', final_state)
    redis.call('DEL', steps)
    local retention = redis.call('HGET', record, 'retention')
    for _, key in ipairs(KEYS) do redis.call('EXPIRE', key, retention) end
end
"""
_PUT_STEP = """
local chunk, field, value, new_state = unpack(ARGV)
if redis.call('HEXISTS', results, chunk) == 1 then return 0 end
if new_state ~= '' then redis.call('HSET', record, 'state', new_state) end
return redis.call('HSETNX', steps, field, value)
"""
_PUT_RESULTS = """
local chunk, value, count, failed, counts = unpack(ARGV, 1, 5)
if redis.call('HSETNX', results, chunk, value) == 0 then return 0 end
for i = 6, #ARGV do redis.call('HDEL', steps, ARGV[i]) end
for name, n in pairs(cjson.decode(counts)) do redis.call('HINCRBY', record, name, n) end
redis.call('HINCRBY', record, 'failed', failed)
local done = redis.call('HINCRBY', record, 'done', count)
if done == tonumber(redis.call('HGET', record, 'total')) then finish('succeeded') end
return 1
"""
_END = """
redis.call('HSET', record, 'error', ARGV[2])
finish(ARGV[1])
return 1
"""


class JobStore:
    def __init__(self, redis: Redis) -> None:
        # redis-py types each reply as bytes or text; this client decodes.
        self._redis: Any = redis
        self._put_step = redis.register_script(_PRELUDE + _PUT_STEP)
        self._put_results = redis.register_script(_PRELUDE + _PUT_RESULTS)
        self._end = redis.register_script(_PRELUDE + _END)

    def create(self, spec: JobSpec, rows: Sequence[Row]) -> None:
        record, rows_key, _, _ = _keys(spec.id)
        with self._redis.pipeline() as pipe:
            for chunk in range(spec.chunks):
                part = rows[chunk * spec.chunk_size : (chunk + 1) * spec.chunk_size]
                pipe.hset(
                    rows_key, chunk, json.dumps([(r.number, r.cells, r.problem) for r in part])
                )
            progress = {"state": "queued", "total": spec.total, "done": 0, "failed": 0}
            fixed = {"spec": spec.model_dump_json(), "retention": spec.retention_seconds}
            pipe.hset(record, mapping=progress | fixed)
            pipe.zadd(_INDEX, {spec.id: spec.created_at.timestamp()})
            pipe.execute()

    def spec(self, job_id: str) -> JobSpec:
        return JobSpec.model_validate_json(self._record(job_id)["spec"])

    def job(self, job_id: str) -> Job:
        record = self._record(job_id)
        spec = JobSpec.model_validate_json(record["spec"])
        counts: dict[str, dict[str, int]] = {}
        for key in sorted(key for key in record if key.startswith("count:")):
            _, group, name = key.split(":")
            counts.setdefault(group, {})[name] = int(record[key])
        return Job(
            **spec.model_dump(include=set(Job.model_fields)),
            state=cast(JobState, record["state"]),
            done=int(record["done"]),
            failed=int(record["failed"]),
            models=list(dict.fromkeys(p for pins in spec.pins.values() for p in pins.values())),
            counts=counts,
            error=record.get("error") or None,
        )

    def newest(self, limit: int) -> list[Job]:
        jobs = []
        for job_id in self._redis.zrevrange(_INDEX, 0, -1):
            try:
                jobs.append(self.job(job_id))
            except NotFound:
                self._redis.zrem(_INDEX, job_id)
            if len(jobs) == limit:
                break
        return jobs

    def is_active(self, job_id: str) -> bool:
        return self._redis.hget(_keys(job_id)[0], "state") in ("queued", "running")

    def rows(self, job_id: str, chunk: int) -> list[Row]:
        stored = self._redis.hget(_keys(job_id)[1], chunk)
        if stored is None:
            raise _no_such_job(job_id)
        return [Row(*row) for row in json.loads(stored)]

    def step(self, job_id: str, chunk: int, name: str) -> list[Result] | None:
        return _loaded(self._redis.hget(_keys(job_id)[2], f"{chunk}:{name}"))

    def put_step(self, job_id: str, chunk: int, name: str, results: list[Result]) -> None:
        self._put_step(_keys(job_id), [chunk, f"{chunk}:{name}", json.dumps(results), "running"])

    def was_sent(self, job_id: str, chunk: int, name: str) -> bool:
        return bool(self._redis.hexists(_keys(job_id)[2], f"{chunk}:{name}:sent"))

    def mark_sent(self, job_id: str, chunk: int, name: str) -> None:
        self._put_step(_keys(job_id), [chunk, f"{chunk}:{name}:sent", 1, ""])

    def results(self, job_id: str, chunk: int) -> list[Result] | None:
        return _loaded(self._redis.hget(_keys(job_id)[3], chunk))

    def has_results(self, job_id: str, chunk: int) -> bool:
        return bool(self._redis.hexists(_keys(job_id)[3], chunk))

    def put_results(
        self,
        job_id: str,
        chunk: int,
        results: list[Result],
        tally: Iterable[tuple[str, str]],
        spent_steps: Sequence[str],
    ) -> None:
        failed = sum("error" in result for result in results)
        counts = json.dumps(Counter(f"count:{group}:{name}" for group, name in tally))
        spent = [f"{chunk}:{name}{suffix}" for name in spent_steps for suffix in ("", ":sent")]
        self._put_results(
            _keys(job_id), [chunk, json.dumps(results), len(results), failed, counts, *spent]
        )

    def end(self, job_id: str, state: JobState, error: str = "") -> None:
        """End a job early. One that is already over stays as it is."""
        self._end(_keys(job_id), [state, error])

    def delete(self, job_id: str) -> None:
        if not self._redis.pipeline().unlink(*_keys(job_id)).zrem(_INDEX, job_id).execute()[0]:
            raise _no_such_job(job_id)

    def _record(self, job_id: str) -> dict[str, str]:
        record: dict[str, str] = self._redis.hgetall(_keys(job_id)[0])
        if not record:
            raise _no_such_job(job_id)
        return record


def _keys(job_id: str) -> list[str]:
    return [f"punwright:job:{job_id}:{part}" for part in ("record", "rows", "steps", "results")]


def _loaded(stored: str | None) -> list[Result] | None:
    return None if stored is None else cast(list[Result], json.loads(stored))


def _no_such_job(job_id: str) -> NotFound:
    return NotFound(f"there is no job with the id {job_id!r}; it may have expired or been deleted")
