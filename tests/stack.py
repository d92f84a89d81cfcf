"""Real Punwright processes for the tests, on ports and in folders of their own."""

import os
import signal
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import httpx
import psutil

from punwright.launcher.ports import free_ports

ROOT = Path(__file__).parent.parent
PUNWRIGHT = [str(Path(sys.executable).with_name("punwright"))]


def until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while True:
        with suppress(httpx.TransportError):
            if result := condition():
                return result
        assert time.monotonic() < deadline, f"still not so after {seconds} s"
        time.sleep(0.1)


def alive(processes):
    def runs(process):
        with suppress(psutil.NoSuchProcess):
            return process.is_running() and process.status() != psutil.STATUS_ZOMBIE

    return [process for process in processes if runs(process)]


class Site:
    """One user's settings, and the commands that run with them."""

    def __init__(self, folder, command=PUNWRIGHT, **environment):
        self.folder = folder
        self.command = command
        self.ports = dict(zip(("GATEWAY", "FLOWER", "REDIS"), free_ports(3), strict=True))
        self.environment = {
            **os.environ,
            **{f"PUNWRIGHT_{name}_PORT": str(port) for name, port in self.ports.items()},
            "PUNWRIGHT_DATA_DIR": str(folder / "data"),
            **environment,
        }
        self.http = httpx.Client(
            base_url=f"http://127.0.0.1:{self.ports['GATEWAY']}", timeout=120, trust_env=False
        )
        self.flower = f"http://127.0.0.1:{self.ports['FLOWER']}"

    @property
    def redis_url(self):
        password = (self.folder / "data" / "redis-password").read_text()
        return f"redis://:{password}@127.0.0.1:{self.ports['REDIS']}/0"

    def run(self, *arguments, input=""):
        return subprocess.run(
            [*self.command, *map(str, arguments)],
            env=self.environment,
            cwd=self.folder,
            input=input,
            capture_output=True,
            text=True,
            timeout=900,
        )

    @contextmanager
    def background(self, *arguments):
        log = self.folder / f"{'-'.join(arguments)}.log"
        with log.open("w") as out:
            process = psutil.Popen(
                [*self.command, *arguments],
                env=self.environment,
                cwd=self.folder,
                stdout=out,
                stderr=out,
            )
        try:
            yield process, log
        finally:
            if process.poll() is None:
                process.send_signal(signal.SIGINT)
                process.wait(40)

    @contextmanager
    def up(self, *arguments):
        with self.background("up", *arguments) as (self.launcher, self.log):
            until(lambda: self.launcher.poll() is not None or "Ctrl-C" in self.log.read_text(), 900)
            assert self.launcher.poll() is None, self.log.read_text()
            yield self

    def part(self, word):
        """The launcher's child that has `word` in its command line."""
        children = alive(self.launcher.children())
        named = (c for c in children if word in c.cmdline() or c.name() == f"{word}-server")
        return next(named, None)

    def call(self, name, **body):
        response = self.http.post(f"/v1/{name}", json=body)
        assert response.status_code == 200, response.text
        return response.json()["results"]

    def ask(self, name, **query):
        response = self.http.get(f"/v1/phonetic/{name}", params=query)
        assert response.status_code == 200, response.text
        return response.json()

    def post_job(self, operation, name, content, options="{}"):
        fields = {"operation": operation, "options": options}
        return self.http.post("/v1/jobs", data=fields, files={"file": (name, content)})

    def submit(self, *arguments):
        response = self.post_job(*arguments)
        assert response.status_code == 202, response.text
        return response.json()["id"]

    def job(self, job_id):
        return self.http.get(f"/v1/jobs/{job_id}").json()

    def download(self, job_id, format="json"):
        until(lambda: self.job(job_id).get("state") in ("succeeded", "failed", "cancelled"), 240)
        return self.http.get(f"/v1/jobs/{job_id}/results", params={"format": format})
