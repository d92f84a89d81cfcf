"""Batch jobs, and the gateway's own state."""

import io
import json
from contextlib import ExitStack
from os import PathLike
from pathlib import Path
from typing import Any, BinaryIO
from urllib.parse import quote
from uuid import uuid4

from punwright.client.steps import Exchange, Steps, checked, exchange, fetch
from punwright.console import printable, progress_bar
from punwright.errors import TaskFailed
from punwright.schemas.jobs import Job, JobList, JobOperation, ResultsQuery
from punwright.schemas.system import ModelInfo, ModelList

File = str | PathLike[str]

_FIRST_PAUSE, _LONGEST_PAUSE = 0.02, 0.25
# A job outlives a restart of the gateway or of Redis, so waiting for one should too.
_OUTAGE_SECONDS = 120


def submit(
    file: File, operation: JobOperation, *, idempotency_key: str | None = None, **options: Any
) -> Steps[Job]:
    """Start a job. `options` are the call's own, and `column` to name the text column."""
    given = {name: value for name, value in options.items() if value is not None}
    with Path(file).open("rb") as stream:
        arguments = {
            "data": {"operation": operation, "options": json.dumps(given)},
            "files": {"file": (Path(file).name, stream)},
            # So that a request which is sent again starts no second job.
            "headers": {"Idempotency-Key": idempotency_key or uuid4().hex},
        }
        return (yield from fetch(Job, Exchange("POST", "/v1/jobs", arguments)))


def job(job: Job | str) -> Steps[Job]:
    """A job as it stands now."""
    return fetch(Job, Exchange("GET", _path(job)))


def jobs(*, limit: int = 100, offset: int = 0) -> Steps[list[Job]]:
    """Your jobs, newest first."""
    request = Exchange("GET", "/v1/jobs", {"params": {"limit": limit, "offset": offset}})
    return (yield from fetch(JobList, request)).results


def wait(job: Job | str, *, progress: bool = True) -> Steps[Job]:
    """A job once it is over, whatever its end."""
    pause, request = _FIRST_PAUSE, Exchange("GET", _path(job))
    with progress_bar(shown=progress) as bar:
        line = bar.add_task("", total=None)
        while True:
            now = yield from fetch(Job, request, outage_seconds=_OUTAGE_SECONDS)
            absent = f" (waiting for a worker: {', '.join(now.waiting_for)})" * bool(
                now.waiting_for
            )
            bar.update(
                line,
                description=printable(now.filename) + absent,
                total=now.total,
                completed=now.done,
            )
            if now.is_over:
                return now
            yield pause
            pause = min(pause * 1.3, _LONGEST_PAUSE)


def results(job: Job | str, **query: Any) -> Steps[list[dict[str, Any]]]:
    """A job's rows. `query` may have `partial`, `flagged`, `field` and `labels`."""
    buffer = io.BytesIO()
    yield from download(job, buffer, format="json", **query)
    return list(json.loads(buffer.getvalue()))


def download(job: Job | str, out: File | BinaryIO, **query: Any) -> Steps[None]:
    """Write a job's rows to a stream, or to a file whose ending gives the format."""
    path = Path(out) if isinstance(out, str | PathLike) else None
    if path:
        query = {"format": path.suffix.lower().removeprefix(".")} | query
    parameters = checked(ResultsQuery, **query).model_dump(exclude_unset=True)
    with ExitStack() as stack:
        if path:
            # An interrupted download must not replace an earlier result.
            partial = path.with_name(f"{path.name}.partial")
            stack.callback(partial.unlink, missing_ok=True)
            out = stack.enter_context(partial.open("wb"))
        assert not isinstance(out, str | PathLike)
        yield from exchange(
            Exchange("GET", f"{_path(job)}/results", {"params": parameters}, out.write)
        )
        if path:
            out.close()
            partial.replace(path)


def run(file: File, operation: JobOperation, **options: Any) -> Steps[list[dict[str, Any]]]:
    """Submit a file, wait with a progress bar, and return its rows."""
    ended = yield from wait((yield from submit(file, operation, **options)))
    require_success(ended)
    return (yield from results(ended))


def cancel(job: Job | str) -> Steps[Job]:
    """Stop a job. The rows that are done keep their results."""
    return fetch(Job, Exchange("POST", f"{_path(job)}/cancel"))


def retry(job: Job | str) -> Steps[Job]:
    """Run again the rows that crashed a worker or were never reached."""
    return fetch(Job, Exchange("POST", f"{_path(job)}/retry"))


def delete(job: Job | str) -> Steps[None]:
    """Stop a job, and remove its rows and results."""
    yield from exchange(Exchange("DELETE", _path(job)))


def models() -> Steps[list[ModelInfo]]:
    """The catalog, and which of its models the workers hold."""
    return (yield from fetch(ModelList, Exchange("GET", "/v1/models"))).results


def is_up() -> Steps[bool]:
    """True only for a Punwright gateway: port 8000 is a popular one."""
    answer = yield Exchange("GET", "/healthz", {"timeout": 5})
    return '"name":"punwright"' in getattr(answer, "text", "")


def require_success(job: Job) -> None:
    if job.state != "succeeded":
        raise TaskFailed(f"job {job.id} is {job.state}: {job.error or 'someone stopped it'}")


def _path(job: Job | str) -> str:
    return f"/v1/jobs/{quote(job if isinstance(job, str) else job.id, safe='') or '-'}"
