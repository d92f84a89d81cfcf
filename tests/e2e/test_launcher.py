"""`punwright up` and the single parts, as processes that live and die."""

import signal
import socket

import psutil
import pytest

from tests.stack import Site, alive, until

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
        small.http.get("/readyz"),
    ):
        assert (response.status_code, response.headers["Retry-After"]) == (503, "2")
        assert "the classify service is down" in response.json()["detail"]


def test_a_stack_needs_no_network_and_leaves_nothing_however_it_ends(store, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as proxy:
        address = f"http://127.0.0.1:{proxy.getsockname()[1]}"
        names = ("HTTP_PROXY", "HTTPS_PROXY", "http_proxy", "https_proxy", "HF_ENDPOINT")
        site = Site(tmp_path, **dict.fromkeys(names, address))
        with site.up("--only", "filter"):
            family = site.launcher.children(recursive=True)
            site.launcher.send_signal(signal.SIGINT)
            assert site.launcher.wait(40) == 0
            until(lambda: not alive(family), 2)

        with site.up("--only", "filter"):
            assert answers(site)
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
