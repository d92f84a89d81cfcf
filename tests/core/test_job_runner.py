"""The job machinery on a real Redis, with the test in the workers' place."""

import base64
import json
import subprocess
from datetime import UTC, datetime
from uuid import uuid4

import pytest
from hypothesis import given
from hypothesis import settings as examples
from hypothesis import strategies as st

from punwright.jobs.output import JobOutput
from punwright.jobs.runner import JobRunner
from punwright.jobs.spec import JobSpec
from punwright.jobs.store import JobStore
from punwright.launcher.ports import free_ports
from punwright.launcher.redis_server import redis_executable, write_config
from punwright.queue.app import connect, make_app
from punwright.queue.executor import Executor
from punwright.queue.messages import Message
from punwright.readers.rows import Row
from punwright.schemas.system import ModelPin
from punwright.settings import Settings
from punwright.topology import DETECT, ECHOES, EXPLAIN, OPERATIONS, QUEUES, SCORE

PINS = {role: ModelPin(name=role, role=role, digest="1") for role in ("pun", "funniness")}


def detect(texts, **_):
    if "poison" in texts:
        raise RuntimeError("poison")
    return [{"is_pun": True, "probability": 1, "candidate": {"word": text}} for text in texts]


HANDLERS = {
    DETECT: detect,
    SCORE: lambda items, **_: [{"score": len(item["text"])} for item in items],
    ECHOES: lambda texts: [{"words": {}} for _ in texts],
    EXPLAIN: lambda items: [{"target": item["text"]} for item in items],
}


@pytest.fixture(scope="module")
def runner(tmp_path_factory):
    settings = Settings(data_dir=tmp_path_factory.mktemp("redis"), redis_port=free_ports(1)[0])
    command = [redis_executable(settings), write_config(settings)]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as server:
        runner = JobRunner(JobStore(redis := connect(settings, patience=20)), make_app(settings))
        runner.redis = redis
        redis.ping()
        yield runner
        server.terminate()


def start(runner, texts):
    runner.redis.flushall()
    spec = JobSpec(
        id=uuid4().hex,
        operation="analyze",
        options={},
        pins=dict.fromkeys(QUEUES, PINS),
        filename="f.txt",
        columns=["text"],
        fields={"text": "text"},
        total=len(texts),
        chunk_size=2,
        created_at=datetime.now(UTC),
        retention_seconds=60,
    )
    runner.start(spec, [Row(n, {"text": text}) for n, text in enumerate(texts, 1)])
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
            tasks.append((operation, message, envelope["headers"]["id"]))
    return tasks


def work(runner, executor=None):
    executor = executor or Executor(HANDLERS, PINS.values(), runner.redis, runner)
    while tasks := queued(runner):
        for task in tasks:
            executor.execute(*task)


def records(runner, spec):
    return list(JobOutput(runner.store, spec).records())


@examples(max_examples=15)
@given(st.lists(st.sampled_from(["a", "bb", "ccc", ""]), min_size=1, max_size=70), st.randoms())
def test_any_order_and_repetition_of_tasks_gives_one_result_per_row(runner, texts, rng):
    spec = start(runner, texts)
    executor = Executor(HANDLERS, PINS.values(), runner.redis, runner)
    waiting, repeats = [], 20
    while waiting := waiting + queued(runner):
        task = waiting.pop(rng.randrange(len(waiting)))
        executor.execute(*task)
        if repeats and rng.random() < 0.3:
            waiting.append(task)
            repeats -= 1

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
    assert deaths == 4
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
    assert runner.redis.keys("punwright:*") == []
