"""Jobs and calls while real processes die. The filter service stands for all five."""

import json
import signal
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import httpx
import pytest
from redis import Redis

from punwright.queue.app import make_app
from punwright.settings import Settings
from tests.samples import TEXTS
from tests.stack import Site, alive, until

PAIR = {"pairs": [{"original": "a cat", "candidate": "a dog"}]}
ROWS = [(f"{n} cats", f"{n % 7} dogs") for n in range(2600)]
# Loaded by every process of the stack. It slows the filter down without using the processor, so
# that a job is still running when a test strikes, and it makes one word deadly.
HOOK = """
import os, pathlib, time
import punwright.text
real = punwright.text.canonical
def canonical(text):
    if "poison" in text and pathlib.Path(__file__).with_name("deadly").exists():
        os._exit(9)
    time.sleep(2 if "sluggish" in text else 0.0005)
    return real(text)
punwright.text.canonical = canonical
"""


def as_file(rows):
    return "\n".join(json.dumps({"original": a, "candidate": b}) for a, b in rows)


def hooked(folder, **environment):
    (folder / "hook").mkdir()
    (folder / "hook" / "sitecustomize.py").write_text(HOOK)
    return Site(folder, PYTHONPATH=str(folder / "hook"), **environment)


@pytest.fixture(scope="module")
def site(store, tmp_path_factory):
    with hooked(tmp_path_factory.mktemp("faults"), PUNWRIGHT_QUEUE_LIMIT="4").up(
        "--only", "filter"
    ) as site:
        yield site


@pytest.fixture(scope="module")
def undisturbed(site):
    return site.download(site.submit("filter", "f.jsonl", as_file(ROWS))).json()


def started(site):
    until(lambda: site.http.post("/v1/filter", json=PAIR).is_success)
    job_id = site.submit("filter", "f.jsonl", as_file(ROWS))
    until(lambda: site.job(job_id)["done"])
    return job_id


def assert_ends_whole(site, job_id, undisturbed):
    until(lambda: site.job(job_id).get("state") == "succeeded", 60)
    rows = site.download(job_id).json()
    assert [(row["original"], row["candidate"]) for row in rows] == ROWS
    expected = [row["similarity"] for row in undisturbed]
    assert [row["similarity"] for row in rows] == pytest.approx(expected, abs=0.03)
    assert (site.job(job_id)["done"], site.job(job_id)["failed"]) == (len(ROWS), 0)


@pytest.mark.parametrize("victim", ["pool child", "filter", "gateway", "redis"])
def test_a_job_survives_a_kill(site, undisturbed, victim):
    job_id = started(site)
    part = site.part("filter" if victim == "pool child" else victim)
    family = [part, *part.children(recursive=True)]
    if victim == "pool child":
        family = [max(family[1:], key=lambda child: child.memory_info().rss)]
    assert site.job(job_id)["state"] == "running"
    for process in family:
        process.kill()
    until(lambda: not alive(family))
    assert_ends_whole(site, job_id, undisturbed)


def test_a_job_survives_the_loss_of_every_waiting_task(site, undisturbed):
    job_id = started(site)
    assert Redis.from_url(site.redis_url).delete("filter:3", "filter:6")
    assert_ends_whole(site, job_id, undisturbed)


def test_a_job_survives_ctrl_c_and_a_restart(store, undisturbed, tmp_path):
    site = hooked(tmp_path)
    with site.up("--only", "filter"):
        job_id = started(site)
        site.launcher.send_signal(signal.SIGINT)
        assert site.launcher.wait(40) == 0
    with site.up("--only", "filter"):
        assert_ends_whole(site, job_id, undisturbed)


def test_a_deadly_row_fails_alone_and_can_be_retried(site):
    (switch := site.folder / "hook" / "deadly").touch()
    job_id = site.submit("filter", "f.jsonl", as_file([*ROWS[:5], ("a", "poison"), *ROWS[5:9]]))
    before = site.download(job_id).json()
    assert [
        (n, r["error"]["code"], r["error"]["row"]) for n, r in enumerate(before) if "error" in r
    ] == [(5, "crashed", 6)]

    switch.unlink()
    assert site.http.post(f"/v1/jobs/{job_id}/retry").status_code == 202
    after = site.download(job_id).json()
    assert "similarity" in after.pop(5)
    assert after == before[:5] + before[6:]
    assert (site.job(job_id)["done"], site.job(job_id)["failed"]) == (10, 0)


def test_a_direct_call_and_a_small_job_overtake_a_large_job(site):
    large = site.submit("filter", "f.jsonl", as_file((f"{n}", "b") for n in range(30_000)))
    until(lambda: site.job(large)["done"])
    before = site.job(large)["done"]
    site.call("filter", **PAIR)
    # One chunk is waited for, and one more may end around each of the two readings.
    assert site.job(large)["done"] - before <= 3 * 128
    assert len(site.download(site.submit("filter", "f.jsonl", as_file(ROWS[:300]))).json()) == 300

    job = site.job(large)
    assert (job["state"], job["expires_at"], job["seconds_left"] > 0) == ("running", None, True)
    assert site.http.get(f"/v1/jobs/{large}/results").status_code == 409
    so_far = site.http.get(f"/v1/jobs/{large}/results?partial=true&format=json").json()
    assert job["done"] <= len(so_far) < 30_000
    assert all("keep" in row for row in so_far)

    job = site.http.post(f"/v1/jobs/{large}/cancel").json()
    rows = site.download(large).json()
    assert (job["state"], len(rows)) == ("cancelled", 30_000)
    assert sum("keep" in row for row in rows) == job["done"]
    assert site.http.delete(f"/v1/jobs/{large}").status_code == 204
    assert site.http.get(f"/v1/jobs/{large}").status_code == 404


def test_a_full_queue_gives_429_and_work_whose_caller_left_is_dropped(site):
    def post(name, timeout, pairs, **options):
        with suppress(httpx.ReadTimeout):
            body, headers = {"pairs": pairs, **options}, {"X-Request-ID": name}
            return site.http.post("/v1/filter", json=body, headers=headers, timeout=timeout)

    def waiting():
        return site.http.get("/metrics").text.split('waiting_items{queue="filter"} ')[1][0]

    with ThreadPoolExecutor() as pool:
        slow = pool.submit(post, "stays", 30, [{"original": "sluggish", "candidate": "sluggish"}])
        until(lambda: waiting() == "1")
        pool.submit(post, "leaves", 1.5, PAIR["pairs"] * 3, threshold=0.1)
        until(lambda: waiting() == "4")
        refused = post("refused", 30, PAIR["pairs"])
        assert (refused.status_code, refused.headers["Retry-After"]) == (429, "5")
        assert slow.result().headers["X-Request-ID"] == "stays"
    assert post("later", 30, PAIR["pairs"]).is_success
    log = (site.folder / "data" / "logs" / "filter-worker.log").read_text()
    assert [name for name in ("stays", "leaves", "later") if f"request {name}" in log] == [
        "stays",
        "later",
    ]


def test_a_workers_account_of_its_tasks_holds_no_text(site):
    with make_app(Settings(redis_url=site.redis_url)) as app, ThreadPoolExecutor() as pool:
        pool.submit(site.call, "filter", pairs=[{"original": "sluggish", "candidate": "sluggish"}])
        inspect = app.control.inspect(limit=1)
        (task,) = until(lambda: next(iter((inspect.active() or {}).values()), None))
    assert (task["name"], task["args"]) == ("filter.judge", "(1 items, direct call)")
    assert "sluggish" not in str(task)


def test_a_job_waits_for_its_service_and_finishes_with_the_gateway_down(site, tmp_path):
    other = Site(tmp_path, PUNWRIGHT_REDIS_URL=site.redis_url)
    with other.background("gateway") as (gateway, _):
        until(lambda: other.http.get("/healthz").is_success)
        job_id = other.submit("funniness", "f.txt", "\n".join(TEXTS))
        gateway.kill()
    time.sleep(1)
    assert (site.job(job_id)["state"], site.job(job_id)["waiting_for"]) == ("queued", ["funniness"])
    assert other.run("health", "funniness").returncode == 1

    with other.background("worker", "funniness", "--queue", "funniness"):
        assert sum("score" in row for row in site.download(job_id).json()) == len(TEXTS)
        assert other.run("health", "funniness").returncode == 0
    assert [model["name"] for model in site.job(job_id)["models"]] == ["funniness-roberta"]


def test_a_job_is_refused_unless_redis_has_room_for_its_results(site):
    redis = Redis.from_url(site.redis_url)
    content = "\n".join(f"text {n}" for n in range(10_000))
    redis.config_set("maxmemory", redis.info("memory")["used_memory"] + 4 * 2**20)
    try:
        refused = site.post_job("analyze", "f.txt", content)
        # The same rows, with shorter results.
        site.http.delete(f"/v1/jobs/{site.submit('funniness', 'f.txt', content)}")
    finally:
        redis.config_set("maxmemory", 0)
    assert (refused.status_code, "its results need" in refused.json()["detail"]) == (507, True)


def test_an_accepted_job_is_in_the_file_on_disk(site):
    site.submit("filter", "f.jsonl", as_file([("a wombat", "a numbat")]))
    files = (site.folder / "data" / "redis").rglob("*.aof")
    assert any(b"numbat" in path.read_bytes() for path in files)
