"""A client for the length of one command, and a file's way through a job."""

import os
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any, cast, get_args

from punwright.client import Client
from punwright.console import progress_bar, say
from punwright.errors import InvalidInput, SetupError, TaskFailed
from punwright.extras import require_extra
from punwright.launcher.supervisor import interrupt_on_termination
from punwright.schemas.jobs import Job, JobOperation, ResultFormat
from punwright.settings import load_settings


@contextmanager
def connected(services: Sequence[str]) -> Iterator[Client]:
    """A client of the running stack, or of one that lives as long as this block."""
    settings = load_settings()
    interrupt_on_termination()
    with closing(Client(settings.base_url)) as client:
        if client.is_up():
            yield client
            return
    if settings.gateway_url:
        raise SetupError(f"no gateway answers at {settings.gateway_url} (PUNWRIGHT_GATEWAY_URL)")

    say("No stack is running, so one starts for this command. `punwright up` saves the wait.")
    require_extra("up", *services)
    from punwright.launcher.stack import temporary_stack

    with temporary_stack(settings, services) as url, closing(Client(url)) as client:
        yield client


def run_file(
    path: Path,
    out: Path | None,
    operation: JobOperation,
    options: Mapping[str, Any],
    services: Sequence[str],
) -> Job:
    """Write a file's results to `out`, or as JSON Lines to standard output."""
    result_format = _format_of(out, path) if out else "jsonl"
    with connected(services) as client:
        job = client.submit(path, operation, options)
        with progress_bar() as bar:
            task = bar.add_task(path.name, total=job.total)
            try:
                job = client.wait(job, lambda now: bar.update(task, completed=now.done))
            except KeyboardInterrupt:
                client.cancel(job)
                raise
        if job.state != "succeeded":
            raise TaskFailed(f"job {job.id} is {job.state}: {job.error or 'someone stopped it'}")
        if out:
            # An interrupted download must not replace an earlier result.
            partial = out.with_name(f"{out.name}.partial")
            with partial.open("wb") as file:
                client.download(job, result_format, file)
            partial.replace(out)
        else:
            client.download(job, result_format, sys.stdout.buffer)
    say(f"{job.total:,} rows, {job.failed:,} with an error" + (f", in {out}" if out else ""))
    return job


def _format_of(out: Path, source: Path) -> ResultFormat:
    """Checked before the work starts, so that no result is lost to a wrong path."""
    name = out.suffix.lower().removeprefix(".")
    if name not in get_args(ResultFormat):
        raise InvalidInput(f"--out must end in .{', .'.join(get_args(ResultFormat))}")
    if not os.access(out.parent, os.W_OK):
        raise InvalidInput(f"--out: {out.parent} is not a folder that you can write to")
    if out.exists() and out.samefile(source):
        raise InvalidInput("--out names the input file; choose another")
    return cast(ResultFormat, name)
