"""A Redis behind TLS, a gateway with keys, and a worker that shares nothing else with them."""

import shutil
import subprocess

import pytest

from punwright.launcher.redis_server import redis_executable
from tests.e2e.test_faults import as_file, hooked
from tests.stack import Site, until

ONE, TWO = {"Authorization": "Bearer key-one"}, {"X-API-Key": "key-two"}


@pytest.fixture(scope="module")
def site(store, tmp_path_factory):
    site = hooked(folder := tmp_path_factory.mktemp("tls"), PUNWRIGHT_API_KEY="key-one, key-two")
    certificate, key, port = folder / "redis.crt", folder / "redis.key", site.ports["REDIS"]
    subprocess.run(
        [
            *("openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-subj", "/CN=redis"),
            *("-addext", "subjectAltName=IP:127.0.0.1", "-keyout", key, "-out", certificate),
        ],
        check=True,
        capture_output=True,
    )
    options = {
        "bind": "127.0.0.1",
        "port": 0,
        "tls-port": port,
        "tls-cert-file": certificate,
        "tls-key-file": key,
        "tls-auth-clients": "no",
        "requirepass": "secret",
        "dir": folder,
    }
    arguments = [str(word) for name, value in options.items() for word in (f"--{name}", value)]
    url = f"rediss://:secret@127.0.0.1:{port}/0?ssl_ca_certs={certificate}"
    site.environment["PUNWRIGHT_REDIS_URL"] = url
    site.http.headers.update(ONE)
    command = [redis_executable(store.settings), *arguments]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as server:
        try:
            with site.up("--only", "filter"):
                yield site
        finally:
            server.terminate()


def test_a_worker_with_its_own_cache_joins_a_running_job(site, store, tmp_path):
    model = store.default("similarity").folder
    shutil.copytree(model, tmp_path / "cache" / "models" / model.name)
    url = site.environment["PUNWRIGHT_REDIS_URL"]
    other = Site(tmp_path, PUNWRIGHT_REDIS_URL=url, PUNWRIGHT_CACHE_DIR=str(tmp_path / "cache"))
    rows = [(f"{n}", "b") for n in range(14_000)]
    job_id = site.submit("filter", "f.jsonl", as_file(rows))
    until(lambda: site.job(job_id)["done"])
    with other.background("worker", "filter") as (_, log):
        results = site.download(job_id).json()
    assert f"job {job_id}" in log.read_text()
    assert [(row["original"], row["candidate"]) for row in results if "keep" in row] == rows


def test_a_certificate_that_nobody_vouches_for_is_refused(site, tmp_path):
    url = site.environment["PUNWRIGHT_REDIS_URL"].partition("?")[0]
    done = Site(tmp_path, PUNWRIGHT_REDIS_URL=url).run("worker", "filter")
    assert (done.returncode, "certificate" in done.stderr) == (1, True)


def test_only_the_page_and_health_checks_need_no_key(site):
    def status(path, key=""):
        return site.http.get(path, headers={"Authorization": key}).status_code

    assert [status(path) for path in ("/", "/healthz", "/openapi.json")] == [200] * 3
    assert [status(path) for path in ("/v1/models", "/v1/jobs", "/metrics")] == [401] * 3
    assert (status("/v1/models", "Bearer key"), status("/v1/models", "Bearer key-two")) == (
        401,
        200,
    )


def test_one_key_cannot_see_or_touch_anothers_jobs(site):
    def submit(headers):
        form = {"data": {"operation": "filter"}, "files": {"file": ("f.jsonl", as_file(["ab"]))}}
        headers = {"Authorization": "", "Idempotency-Key": "same"} | headers
        return site.http.post("/v1/jobs", headers=headers, **form).json()["id"]

    mine, theirs = submit(ONE), submit(TWO)
    listed = [job["id"] for job in site.http.get("/v1/jobs").json()["results"]]
    assert (mine in listed, theirs in listed) == (True, False)
    for request in (
        "GET ",
        "GET /results",
        "GET /events",
        "POST /cancel",
        "POST /retry",
        "DELETE ",
    ):
        method, ending = request.split(" ")
        assert site.http.request(method, f"/v1/jobs/{theirs}{ending}").status_code == 404


def test_doctor_says_that_this_redis_would_lose_jobs(site):
    done = site.run("doctor")
    assert done.returncode == 1
    assert [line.split()[1] for line in done.stdout.splitlines() if line.startswith("fault")] == [
        "redis"
    ]
    assert "appendonly" in done.stdout
    assert "secret" not in done.stdout


def test_the_page_asks_for_the_key(site, browser):
    page = browser.new_page()
    page.goto(f"{site.http.base_url}/?view=jobs")
    for key in ("wrong", "key-two"):
        page.get_by_label("API key", exact=True).fill(key)
        with page.expect_response("**/v1/jobs*") as answer:
            page.keyboard.press("Enter")
        assert answer.value.ok == (key == "key-two")
    assert not page.get_by_role("dialog").is_visible()


@pytest.mark.parametrize("command", ["gateway", "up"])
def test_the_gateway_will_not_listen_beyond_loopback_without_a_key(tmp_path, command):
    done = Site(tmp_path, PUNWRIGHT_GATEWAY_HOST="0.0.0.0").run(command)
    assert (done.returncode, "PUNWRIGHT_API_KEY" in done.stderr) == (1, True)
