"""`punwright up` and the single parts, as processes that live and die."""

import signal
import socket

import psutil
import pytest
from redis import Redis

from tests.samples import TEXTS
from tests.stack import Site, alive, until

PAIRS = "original,candidate\n" + "".join(f'"{n} {t}",a cat\n' for n in range(150) for t in TEXTS)
PAIR = {"pairs": [{"original": "a cat", "candidate": "a dog"}]}


@pytest.fixture(scope="module")
def small(store, tmp_path_factory):
    with Site(tmp_path_factory.mktemp("small")).up("--only", "filter") as site:
        yield site


def answers(site):
    return site.http.post("/v1/filter", json=PAIR).status_code == 200


def test_everything_listens_on_loopback_only(stack):
    listening = {
        tuple(connection.laddr)
        for process in stack.launcher.children(recursive=True)
        for connection in process.net_connections()
        if connection.status == psutil.CONN_LISTEN
    }
    assert listening == {("127.0.0.1", port) for port in stack.ports.values()}
    assert stack.http.get("/readyz").status_code == 200


def test_a_service_that_is_down_gets_a_503_that_names_it(small):
    for response in (
        small.http.post("/v1/classify", json={"texts": ["a"]}),
        small.post_job("classify", "f.txt", "a"),
        small.http.get("/readyz"),
    ):
        assert (response.status_code, response.headers["Retry-After"]) == (503, "2")
        assert "the classify service is down" in response.json()["detail"]


@pytest.mark.parametrize("word", ["filter", "gateway", "redis"])
def test_a_killed_part_is_restarted(small, word):
    part = small.part(word)
    family = [part, *part.children(recursive=True)]
    part.kill()
    until(lambda: not alive(family))
    until(lambda: answers(small))
    assert small.part(word).pid != part.pid


def test_a_job_survives_the_death_of_a_pool_child(small):
    until(lambda: answers(small))
    job_id = small.submit("filter", "f.csv", PAIRS)
    until(lambda: small.job(job_id)["done"])
    max(small.part("filter").children(), key=lambda child: child.memory_info().rss).kill()
    rows = small.download(job_id).json()
    assert [row["original"].split()[0] for row in rows if "keep" in row] == [
        str(n) for n in range(150) for _ in TEXTS
    ]


def test_parts_run_alone_and_a_job_finishes_with_the_gateway_down(small, tmp_path):
    other = Site(tmp_path, PUNWRIGHT_REDIS_URL=small.redis_url)
    assert other.run("health", "funniness").returncode == 1
    with other.background("worker", "funniness"):
        with other.background("gateway") as (gateway, _):
            until(lambda: other.http.post("/v1/funniness", json={"items": []}).is_success)
            assert other.run("health", "funniness").returncode == 0
            job_id = other.submit("funniness", "f.txt", "Owl be back.\n" * 1200)
            gateway.kill()
        redis = Redis.from_url(small.redis_url, decode_responses=True)
        assert redis.hget(f"punwright:job:{job_id}:record", "state") != "succeeded"
        until(lambda: redis.hget(f"punwright:job:{job_id}:record", "state") == "succeeded")
    assert sum("score" in row for row in small.download(job_id).json()) == 1200
    gone = small.http.post("/v1/funniness", json={"items": [{"text": "a"}]})
    assert (gone.status_code, gone.json()["service"]) == (503, "funniness")


def test_ctrl_c_leaves_nothing_and_a_job_goes_on_after_it_with_no_network(store, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as proxy:
        address = f"http://127.0.0.1:{proxy.getsockname()[1]}"
        names = ("HTTP_PROXY", "HTTPS_PROXY", "http_proxy", "https_proxy", "HF_ENDPOINT")
        site = Site(tmp_path, **dict.fromkeys(names, address))
        with site.up("--only", "filter"):
            job_id = site.submit("filter", "f.csv", PAIRS)
            family = site.launcher.children(recursive=True)
            site.launcher.send_signal(signal.SIGINT)
            assert site.launcher.wait(40) == 0
            until(lambda: not alive(family), 2)

        with site.up("--only", "filter"):
            assert sum("keep" in row for row in site.download(job_id).json()) == 3000
            family = site.launcher.children(recursive=True)
            site.launcher.kill()
            until(lambda: not alive(family), 15)

        proxy.setblocking(False)
        with pytest.raises(BlockingIOError):
            proxy.accept()


@pytest.mark.parametrize("part", ["GATEWAY", "FLOWER", "REDIS"])
def test_a_taken_port_is_named(tmp_path, part):
    site = Site(tmp_path)
    with socket.create_server(("127.0.0.1", site.ports[part])):
        done = site.run("up")
    assert done.returncode == 1
    assert f"port {site.ports[part]}" in done.stderr
    assert f"PUNWRIGHT_{part}_PORT" in done.stderr


def test_up_uses_a_configured_redis(small, tmp_path):
    with Site(tmp_path, PUNWRIGHT_REDIS_URL=small.redis_url).up("--only", "filter") as site:
        assert answers(site)
        assert site.part("redis") is None


def test_a_configured_redis_that_is_down_is_named(tmp_path):
    site = Site(tmp_path)
    site.environment["PUNWRIGHT_REDIS_URL"] = f"redis://:secret@127.0.0.1:{site.ports['REDIS']}"
    done = site.run("up")
    assert "PUNWRIGHT_REDIS_URL" in done.stderr
    assert "secret" not in done.stderr
