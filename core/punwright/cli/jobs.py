"""`punwright jobs`: for work that should go on after the command has ended."""

import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from punwright.cli.options import Fields, Flagged, Header, Json, Labels, Out
from punwright.errors import InvalidInput

if TYPE_CHECKING:
    from punwright.client import Client
    from punwright.schemas.jobs import Job

app = typer.Typer(help="Submit, follow and fetch batch jobs.", no_args_is_help=True)

_COLUMNS = {
    "id": "Id",
    "operation": "Operation",
    "filename": "File",
    "state": "State",
    "done": "Done",
    "total": "Of",
    "failed": "Failed",
    "seconds_left": "Seconds left",
    "waiting_for": "Waiting for",
    "error": "Error",
}


@app.command()
def submit(
    operation: Literal["classify", "analyze", "funniness", "rank", "augment", "filter"],
    file: Annotated[Path, typer.Argument(exists=True, dir_okay=False)],
    options: Annotated[str, typer.Option(help='As JSON, such as {"column": "slogan"}.')] = "{}",
    idempotency_key: str | None = None,
) -> None:
    """Start a job, and print its id."""
    from pydantic import TypeAdapter, ValidationError

    from punwright.cli.session import connected

    try:
        given = TypeAdapter(dict[str, Any]).validate_json(options)
    except ValidationError:
        raise InvalidInput("--options must be a JSON object") from None
    with connected(()) as client:
        typer.echo(client.submit(file, operation, idempotency_key=idempotency_key, **given).id)


@app.command("list")
def list_jobs(limit: int = 20, json: Json = False) -> None:
    """Your jobs, newest first."""
    _show(lambda client: client.jobs(limit=limit), json)


@app.command()
def show(id: str, json: Json = False) -> None:
    """A job's progress."""
    _show(lambda client: [client.job(id)], json)


@app.command()
def wait(id: str, json: Json = False) -> None:
    """Wait with a progress bar, and fail unless the job succeeds."""
    from punwright.client.jobs import require_success

    require_success(*_show(lambda client: [client.wait(id)], json))


@app.command()
def results(
    id: str,
    out: Out = None,
    partial: Annotated[bool, typer.Option("--partial", help="The rows done so far.")] = False,
    flagged: Flagged = False,
    field: Fields = None,
    labels: Labels = None,
    header: Header = True,
) -> None:
    """Write a job's rows to a file, or print them as JSON Lines."""
    from punwright.cli.session import connected, require_writable

    if out:
        require_writable(out)
    query = {"partial": partial, "flagged": flagged, "field": field, "labels": labels}
    with connected(()) as client:
        client.download(id, out or sys.stdout.buffer, header=header, **query)


@app.command()
def cancel(id: str, json: Json = False) -> None:
    """Stop a job. The rows that are done keep their results."""
    _show(lambda client: [client.cancel(id)], json)


@app.command()
def retry(id: str, json: Json = False) -> None:
    """Run again the rows that crashed a worker or were never reached."""
    _show(lambda client: [client.retry(id)], json)


@app.command()
def delete(id: str) -> None:
    """Stop a job, and remove its rows and results."""
    from punwright.cli.session import connected

    with connected(()) as client:
        client.delete(id)


def _show(ask: Callable[["Client"], Sequence["Job"]], as_json: bool) -> Sequence["Job"]:
    from punwright.cli import output
    from punwright.cli.session import connected

    with connected(()) as client:
        output.show(jobs := ask(client), _COLUMNS, as_json)
    return jobs
