"""The compose file, the wheel, and each image's extra."""

import json
import shutil
import subprocess
import sys
import zipfile
from functools import partial

import pytest

from punwright.settings import load_settings
from punwright.topology import SERVICES
from tests.stack import ROOT, Site, until


@pytest.fixture(scope="module")
def compose():
    def read(command, *files):
        options = [word for file in files for word in ("-f", file)]
        return json.loads(
            run(*command, *options, "--profile", "gpu", "config", "--format", "json").stdout
        )

    for command in (["docker", "compose"], ["docker-compose"]):
        if shutil.which(command[0]) and not run(*command, "version", check=False).returncode:
            return partial(read, command)
    pytest.skip("needs Docker Compose")


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("dist")
    run(sys.executable, "-m", "build", "--outdir", folder)
    return next(folder.glob("*.whl"))


def run(*command, check=True):
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert not (check and done.returncode), done.stderr
    return done


def installed(folder, requirement):
    """The `punwright` command of a new environment."""
    run(sys.executable, "-m", "venv", "--without-pip", folder / "venv")
    pip = [sys.executable, "-m", "pip", "--python", folder / "venv/bin/python"]
    run(*pip, "install", "--no-compile", "--constraint", "constraints.txt", requirement)
    return [str(folder / "venv/bin/punwright")]


def test_compose_runs_every_part_safely(compose):
    stack = compose()
    services = stack["services"]
    assert services.pop("secrets")["network_mode"] == "none"
    heavy = [f"{name}-gpu" for name in SERVICES if name != "phonetic"]
    assert set(services) == {"redis", "gateway", "flower", *SERVICES, *heavy}
    for name, service in services.items():
        assert service["user"] in ("punwright", "redis")
        assert service["healthcheck"]["test"]
        assert service.get("profiles") == (["gpu"] if name in heavy else None)
        assert {port["host_ip"] for port in service.get("ports", [])} <= {"127.0.0.1"}
    for name in [*SERVICES, *heavy]:
        own = name.removesuffix("-gpu")
        assert services[name]["command"] == ["worker", own]
        assert services[name]["build"]["args"]["EXTRA"].split(",")[0] == own
        assert services[name]["volumes"][0]["source"] == "models"
    assert "ports" not in services["redis"]
    assert services["redis"]["volumes"][0]["source"] in stack["volumes"]


def test_compose_publishes_redis_and_runs_workers_alone_when_asked(compose, monkeypatch):
    monkeypatch.setenv("PUNWRIGHT_REDIS_ADDRESS", "127.0.0.1")
    monkeypatch.setenv("PUNWRIGHT_REDIS_URL", "rediss://127.0.0.1")
    shared = compose("docker-compose.yml", "deploy/compose.share-redis.yml")
    assert shared["services"]["redis"]["ports"][0]["host_ip"] == "127.0.0.1"
    workers = compose("deploy/compose.workers.yml")["services"]
    assert {n: each["command"] for n, each in workers.items()} == {
        n: ["worker", n] for n in SERVICES
    }


def test_composes_secrets_are_made_once_and_read_as_settings(tmp_path, monkeypatch):
    monkeypatch.setenv("PUNWRIGHT_SECRETS_DIR", str(tmp_path))
    run("sh", "deploy/make-secrets", tmp_path)
    first = load_settings()
    run("sh", "deploy/make-secrets", tmp_path)
    password = (tmp_path / "redis.conf").read_text().split()[1]
    assert first == load_settings()
    assert first.broker_url == f"redis://:{password}@redis:6379/0"
    assert len({password, *first.api_keys, first.flower_login.split(":")[1]}) == 3
    assert len(password) == 48


def test_the_wheel_holds_small_weights_and_only_our_names(wheel):
    with zipfile.ZipFile(wheel) as archive:
        files = {info.filename: info.file_size for info in archive.infolist()}
    assert all(name.startswith("punwright") for name in files)
    assert "punwright_gateway/web/index.html" in files
    for package in ("punwright_classify", "punwright_funniness", "punwright_funniness/iben"):
        assert {f"{package}/weights/weights.safetensors", f"{package}/weights/README.md"} <= set(
            files
        )
    assert sum(size for name, size in files.items() if "/weights/" in name) < 55e6


def test_a_bare_install_is_a_client_and_says_what_a_stack_needs(wheel, stack, tmp_path):
    site = Site(tmp_path, installed(tmp_path, wheel))
    assert "pip install 'punwright[up,classify" in site.run("analyze", "Owl be back.").stderr
    libraries = {path.name for path in tmp_path.glob("venv/lib/*/site-packages/*")}
    assert {"httpx", "numpy", "torch", "onnxruntime"} & libraries == {"httpx"}
    site.environment["PUNWRIGHT_GATEWAY_URL"] = str(stack.http.base_url)
    assert "Funniness" in site.run("analyze", "Owl be back.").stdout


@pytest.mark.installs
@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_install_analyzes_outside_the_checkout(source, wheel, store, tmp_path):
    url = wheel.as_uri() if source == "wheel" else f"git+file://localhost{ROOT}"
    done = Site(tmp_path, installed(tmp_path, f"punwright[all] @ {url}")).run(
        "analyze", "I used to be a banker, but I lost interest."
    )
    assert "interest (homographic)" in done.stdout, done.stderr
    shutil.rmtree(tmp_path / "venv")


@pytest.mark.installs
@pytest.mark.parametrize("extra", ["gateway", "flower", *SERVICES])
def test_each_images_extra_runs_its_part_alone(extra, wheel, store, tmp_path):
    # An empty cache makes the extra convert its own models. WordNet needs no converting.
    wordnet = store.default("wordnet").folder
    shutil.copytree(wordnet, tmp_path / "cache/models" / wordnet.name)
    (tmp_path / "host").mkdir()
    other = "funniness" if extra == "filter" else "filter"
    with Site(tmp_path / "host").up("--only", other) as host:
        site = Site(
            tmp_path,
            installed(tmp_path, f"{wheel}[{extra}]"),
            PUNWRIGHT_REDIS_URL=host.redis_url,
            PUNWRIGHT_CACHE_DIR=str(tmp_path / "cache"),
        )
        works = {
            "gateway": lambda: site.http.post("/v1/filter", json={"pairs": []}).is_success,
            "flower": lambda: site.http.get(f"{site.flower}/healthcheck").is_success,
        }.get(extra, lambda: site.run("health", extra).returncode == 0)
        with site.background(*(["worker", extra] if extra in SERVICES else [extra])) as (part, log):
            until(lambda: part.poll() is not None or works(), 600)
            assert part.poll() is None, log.read_text()
    shutil.rmtree(tmp_path / "venv")
