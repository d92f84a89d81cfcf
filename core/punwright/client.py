"""The gateway's calls that the command line uses."""

import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from json import dumps
from pathlib import Path
from typing import Any, BinaryIO
from urllib.parse import urlsplit

import httpx

from punwright.errors import GatewayError
from punwright.schemas.analyze import AnalyzeResponse
from punwright.schemas.jobs import Job, JobOperation, ResultFormat
from punwright.settings import LOOPBACK

_LOADING_PATIENCE = 300
_POLL_SECONDS = 0.3


class Client:
    def __init__(self, base_url: str) -> None:
        # A proxy from the environment cannot reach this machine, and must not see the texts.
        is_local = urlsplit(base_url).hostname in (LOOPBACK, "localhost", "::1")
        timeout = httpx.Timeout(None, connect=5)
        self._http = httpx.Client(base_url=base_url, timeout=timeout, trust_env=not is_local)

    def close(self) -> None:
        self._http.close()

    def is_up(self) -> bool:
        """True only for a Punwright gateway: port 8000 is a popular one."""
        try:
            return bool(self._http.get("/healthz", timeout=5).json()["name"] == "punwright")
        except (httpx.TransportError, ValueError, KeyError, TypeError):
            return False

    def analyze(self, texts: Sequence[str]) -> AnalyzeResponse:
        headers = {"Content-Type": "application/json"}
        body = self._read("POST", "/v1/analyze", content=dumps({"texts": texts}), headers=headers)
        return AnalyzeResponse.model_validate_json(body)

    def submit(self, path: Path, operation: JobOperation, options: Mapping[str, Any]) -> Job:
        with path.open("rb") as file:
            fields = {"operation": operation, "options": dumps(options)}
            body = self._read("POST", "/v1/jobs", data=fields, files={"file": (path.name, file)})
        return Job.model_validate_json(body)

    def wait(self, job: Job, on_progress: Callable[[Job], None] = lambda job: None) -> Job:
        while not job.is_over:
            time.sleep(_POLL_SECONDS)
            job = Job.model_validate_json(self._read("GET", f"/v1/jobs/{job.id}"))
            on_progress(job)
        return job

    def download(self, job: Job, format: ResultFormat, out: BinaryIO) -> None:
        with self._open("GET", f"/v1/jobs/{job.id}/results", params={"format": format}) as response:
            out.writelines(response.iter_bytes())

    def cancel(self, job: Job) -> None:
        self._read("POST", f"/v1/jobs/{job.id}/cancel")

    def _read(self, method: str, path: str, **request: Any) -> bytes:
        with self._open(method, path, **request) as response:
            return response.read()

    @contextmanager
    def _open(self, method: str, path: str, **request: Any) -> Iterator[httpx.Response]:
        """A successful response. A service that is still loading is waited for."""
        deadline = time.monotonic() + _LOADING_PATIENCE
        try:
            while True:
                with self._http.stream(method, path, **request) as response:
                    if response.is_success:
                        yield response
                        return
                    problem = _problem(response)
                if not problem.get("loading") or time.monotonic() > deadline:
                    raise GatewayError(problem["detail"], response.status_code)
                time.sleep(float(response.headers["Retry-After"]))
        except httpx.TransportError as error:
            message = f"the gateway at {self._http.base_url} does not answer ({error})"
            raise GatewayError(message, 503) from error


def _problem(response: httpx.Response) -> dict[str, Any]:
    response.read()
    if response.headers.get("content-type") == "application/problem+json":
        return dict(response.json())
    return {"detail": f"{response.url} answered {response.status_code} {response.reason_phrase}"}
