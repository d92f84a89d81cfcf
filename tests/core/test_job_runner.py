"""The job machinery on a real Redis, with the test in the workers' place."""

import base64
import io
import json
import random
import subprocess
from datetime import UTC, datetime
from uuid import uuid4

import pytest
from hypothesis import given
from hypothesis import settings as examples
from hypothesis import strategies as st

from punwright.jobs.intake import store_job
from punwright.jobs.output import JobOutput
from punwright.jobs.runner import JobRunner
from punwright.jobs.spec import JobSpec
from punwright.jobs.store import JobStore
from punwright.jobs.sweeper import Sweeper
from punwright.launcher.ports import free_ports
from punwright.launcher.redis_server import redis_executable, write_config
from punwright.queue.connection import connect
from punwright.queue.executor import Executor
from punwright.queue.messages import Message
from punwright.queue.presence import Beacon
from punwright.readers.rows import Layout
from punwright.readers.table import read_upload
from punwright.schemas.system import ModelPin
from punwright.settings import Settings
from punwright.topology import DETECT, EXPLAIN, OPERATIONS, QUEUES, SCORE, TARGETS

PINS = {role: ModelPin(name=role, role=role, digest="1") for role in ("pun", "funniness")}


def detect(texts, **_):
    if "poison" in texts:
        raise RuntimeError("poison")
    return [
        {"is_pun": True, "probability": 1, "candidate": {"word": text, "start": 0, "end": 1}}
        for text in texts
    ]


HANDLERS = {
    DETECT: detect,
    SCORE: lambda items, **_: [{"score": len(item["text"])} for item in items],
    TARGETS: lambda queries: [{"targets": []} for _ in queries],
    EXPLAIN: lambda items: [{"target": item["text"]} for item in items],
}


@pytest.fixture(scope="module")
def runner(tmp_path_factory):
    settings = Settings(data_dir=tmp_path_factory.mktemp("redis"), redis_port=free_ports(1)[0])
    command = [redis_executable(settings), write_config(settings)]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as server:
        runner = JobRunner(JobStore(redis := connect(settings, patience=20)))
        runner.redis = redis
        redis.ping()
        yield runner
        server.terminate()


def start(runner, texts):
    runner.redis.flushall()
    content = "\n".join(json.dumps({"text": text}) for text in texts).encode()
    table = read_upload(io.BytesIO(content), "f.jsonl", Layout())
    spec = JobSpec(
        id=uuid4().hex,
        operation="analyze",
        options={},
        filename="f.jsonl",
        columns=table.columns,
        fields=table.fields,
        total=table.total,
        created_at=datetime.now(UTC),
        retention_seconds=60,
    )
    runner.advance(spec.id, store_job(runner.store, spec, table, dict.fromkeys(QUEUES, PINS)))
    return spec


def queued(runner):
    """Take every waiting task out of the broker."""
    tasks = []
    for key in sorted(runner.redis.scan_iter(_type="list")):
        while raw := runner.redis.rpop(key):
            envelope = json.loads(raw)
            operation = next(o for o in OPERATIONS if o.name == envelope["headers"]["task"])
            message = Message.model_validate_json(
                json.loads(base64.b64decode(envelope["body"]))[0][0]
            )
            tasks.append((operation, message))
    return tasks


def work(runner, executor=None):
    executor = executor or Executor(HANDLERS, PINS.values(), runner.redis, runner)
    while tasks := queued(runner):
        for task in tasks:
            executor.execute(*task)


def records(runner, spec):
    return list(JobOutput(runner.store, runner.store.record(spec.id)).records())


@examples(max_examples=8)
@given(st.integers(1, 400), st.integers().map(random.Random))
def test_any_order_repetition_and_loss_of_tasks_gives_one_result_per_row(runner, count, rng):
    texts = ["a" * rng.choice([0, 1, rng.randrange(2000)]) for _ in range(count)]
    spec = start(runner, texts)
    sweeper, beacons = Sweeper(runner, "test"), [Beacon(runner.redis, queue) for queue in QUEUES]
    for beacon in beacons:
        beacon.update(ready=True)
    executor = Executor(HANDLERS, PINS.values(), runner.redis, runner)
    for _ in range(100):
        waiting = []
        while waiting := waiting + queued(runner):
            task = waiting.pop(rng.randrange(len(waiting)))
            if rng.random() < 0.9:
                executor.execute(*task)
            if rng.random() < 0.2:
                waiting.append(task)
        sweeper.sweep()
    for beacon in beacons:
        beacon.stop()

    job = runner.store.job(spec.id)
    assert (job.state, job.done, job.failed) == ("succeeded", len(texts), texts.count(""))
    assert [r.get("funniness", 0) for r in records(runner, spec)] == list(map(len, texts))
    assert all(runner.redis.ttl(key) > 0 for key in runner.redis.keys("punwright:job:*"))


def test_a_row_that_raises_fails_alone(runner):
    spec = start(runner, ["fine", "poison"])
    work(runner)
    assert [r.get("error", {}).get("code") for r in records(runner, spec)] == [None, "internal"]


def test_a_task_that_always_kills_its_worker_ends_as_errors(runner):
    def die(*_, **__):
        raise SystemExit

    spec = start(runner, ["a"])
    executor = Executor(HANDLERS | {DETECT: die}, PINS.values(), runner.redis, runner)
    waiting, deaths = queued(runner), 0
    while waiting and deaths < 50:
        try:
            executor.execute(*waiting[0])
            waiting.pop(0)
        except SystemExit:
            deaths += 1
    assert deaths == 3
    assert records(runner, spec)[0]["error"]["code"] == "crashed"


def test_a_job_fails_rather_than_mix_models(runner):
    spec = start(runner, ["a"])
    retrained = [pin.model_copy(update={"digest": "2"}) for pin in PINS.values()]
    work(runner, Executor(HANDLERS, retrained, runner.redis, runner))
    job = runner.store.job(spec.id)
    assert job.state == "failed"
    assert "does not hold the model" in job.error


def test_a_deleted_job_leaves_nothing_though_its_tasks_still_arrive(runner):
    runner.store.delete(start(runner, ["a", "b", "c"]).id)
    work(runner)
    assert all(key.startswith("punwright:tickets:") for key in runner.redis.keys("punwright:*"))


def test_a_text_that_repeats_is_computed_once_and_a_running_job_never_expires(runner):
    seen = []

    def counting(texts, **options):
        seen.extend(texts)
        return detect(texts)

    texts = [f"text {n % 100}" for n in range(3000)]
    spec = start(runner, texts)
    assert {runner.redis.ttl(key) for key in runner.redis.keys("punwright:job:*")} == {-1}
    work(runner, Executor(HANDLERS | {DETECT: counting}, PINS.values(), runner.redis, runner))
    assert sorted(seen) == sorted(set(texts))
    assert [record["candidate"]["word"] for record in records(runner, spec)] == texts
    assert runner.store.job(spec.id).counts == {"verdicts": {"pun": 3000}}


def test_a_cancelled_job_goes_on_when_retried_and_its_old_tasks_do_no_harm(runner):
    spec = start(runner, texts := [f"text {n}" for n in range(700)])
    stale = queued(runner)
    runner.store.end(spec.id, "cancelled")
    runner.advance(spec.id, runner.store.reopen(spec.id))
    executor = Executor(HANDLERS, PINS.values(), runner.redis, runner)
    assert {executor.execute(*task) for task in stale} == {"not needed"}
    work(runner)
    assert [record["candidate"]["word"] for record in records(runner, spec)] == texts
