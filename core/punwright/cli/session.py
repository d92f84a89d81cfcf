"""A client for the length of one command, and the way of texts or a file through it."""

import os
import re
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, get_args

from punwright.client import Client
from punwright.client.jobs import require_success
from punwright.client.steps import checked
from punwright.console import say
from punwright.errors import InvalidInput, Unavailable
from punwright.launcher.supervisor import interrupt_on_termination
from punwright.schemas.jobs import Job, JobOperation, ResultFormat, ResultsQuery
from punwright.settings import load_settings

_FILE_NAME = re.compile(r"\.(csv|tsv|json|jsonl|ndjson|txt|xlsx?|xml)$", re.IGNORECASE)


@contextmanager
def connected(services: Sequence[str]) -> Iterator[Client]:
    """A client of the running stack, or of one that lives as long as this block."""
    settings = load_settings()
    interrupt_on_termination()
    with Client() as client:
        if client.is_up():
            yield client
            return
    if settings.gateway_url or not services:
        advice = "check PUNWRIGHT_GATEWAY_URL" if settings.gateway_url else "run `punwright up`"
        raise Unavailable(f"no gateway answers at {settings.base_url}; {advice}", "gateway")

    say("No stack is running, so one starts for this command. `punwright up` saves the wait.")
    from punwright.extras import require_extra

    require_extra("up", *services)
    from punwright.launcher.stack import temporary_stack

    with temporary_stack(settings, services) as url, Client(url) as client:
        yield client


def file_or_texts(inputs: Sequence[str] | None, *for_a_file: object) -> Path | list[str]:
    files = list(filter(None, map(_as_file, inputs or ())))
    if files and len(inputs or ()) > 1:
        raise InvalidInput("give one file, or only texts")
    if files:
        return files[0]
    if any(for_a_file):
        raise InvalidInput(
            "the options under `For a file` in --help need a file, and none is given"
        )
    if inputs and list(inputs) != ["-"]:
        return list(inputs)
    if sys.stdin.isatty() and not inputs:
        raise InvalidInput("give a text or a file, or pipe lines in")
    return [line for line in read_input().splitlines() if line.strip()]


def read_input() -> str:
    try:
        return sys.stdin.buffer.read().decode("utf-8-sig")
    except UnicodeDecodeError:
        raise InvalidInput("standard input must be UTF-8; give other encodings as a file") from None


def run_file(
    path: Path,
    out: Path | None,
    operation: JobOperation,
    options: Mapping[str, Any],
    services: Sequence[str],
    **query: Any,
) -> Job:
    """Write a file's results to `out`, or as JSON Lines to standard output."""
    # Everything that can be is checked before the work starts, so that no result is lost.
    checked(ResultsQuery, **query)
    if out:
        require_writable(out, path)
    with connected(services) as client:
        job = client.submit(path, operation, **options)
        try:
            if query.get("field"):
                client.results(job, partial=True, **query)
            job = client.wait(job)
        except (KeyboardInterrupt, Exception):
            if not job.is_over:
                client.cancel(job)
            raise
        require_success(job)
        client.download(job, out or sys.stdout.buffer, **query)
    found = f"{job.puns:,} with a pun, " if "verdicts" in job.counts else ""
    say(f"{job.total:,} rows, {found}{job.failed:,} with an error" + (f", in {out}" if out else ""))
    return job


def require_writable(out: Path, source: Path | None = None) -> None:
    if out.suffix.lower().removeprefix(".") not in get_args(ResultFormat):
        raise InvalidInput(f"--out must end in .{', .'.join(get_args(ResultFormat))}")
    if not os.access(out.parent, os.W_OK):
        raise InvalidInput(f"--out: {out.parent} is not a folder that you can write to")
    if source and out.exists() and out.samefile(source):
        raise InvalidInput("--out names the input file; choose another")


def _as_file(argument: str) -> Path | None:
    # A long text is too long to be a file's name.
    with suppress(OSError):
        if Path(argument).is_file():
            return Path(argument)
    if _FILE_NAME.search(argument):
        raise InvalidInput(f"there is no file {argument!r}")
    return None
