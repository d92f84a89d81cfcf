"""Batch jobs."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import suppress
from itertools import islice
from typing import Annotated

from fastapi import APIRouter, Depends, Form, Header, Query, Request, Response, UploadFile
from fastapi.responses import StreamingResponse
from redis import RedisError

from punwright.errors import Conflict, NotFound
from punwright.jobs.output import JobOutput
from punwright.jobs.selection import Selection
from punwright.limits import MAX_JOB_ROWS, MAX_QUERY_CHARS, MAX_RESULTS
from punwright.pipelines import PIPELINES
from punwright.readers.rows import Layout
from punwright.readers.table import open_source
from punwright.schemas.jobs import Job, JobList, JobOperation, Preview, ResultsQuery
from punwright_gateway.backend import Backend, UsesBackend
from punwright_gateway.downloads import FORMATS
from punwright_gateway.submission import Submission

router = APIRouter(prefix="/v1/jobs", tags=["jobs"])

_PREVIEW_ROWS = 5
_EVENT_SECONDS, _QUIET_ROUNDS = 0.25, 40


async def _owner(request: Request) -> str:
    return str(request.state.owner)


Owner = Annotated[str, Depends(_owner)]


@router.post("", status_code=202)
async def submit(
    file: UploadFile,
    operation: Annotated[JobOperation, Form(examples=["analyze"])],
    backend: UsesBackend,
    owner: Owner,
    request: Request,
    response: Response,
    options: Annotated[
        str, Form(description="The call's options as JSON, and `column` to name the text column.")
    ] = "{}",
    idempotency_key: Annotated[
        str | None, Header(max_length=255, description="Sent again, it gives the same job.")
    ] = None,
) -> Job:
    """Run a call on every row of a CSV, TSV, JSON, JSON Lines, text, xlsx or SemEval XML file."""
    name, request_id = file.filename or "", request.state.request_id
    submission = Submission(file.file, name, operation, options, owner, request_id, idempotency_key)
    job_id = await submission.accept(backend)
    response.headers["Location"] = f"{router.prefix}/{job_id}"
    return await progress(job_id, backend, owner)


@router.post("/preview")
def preview(file: UploadFile, sheet: Annotated[str | None, Form()] = None) -> Preview:
    """A file's columns and first rows, as a job would read them."""
    layout = Layout(sheet=sheet)
    with open_source(file.file, file.filename or "", layout) as source:
        rows = [row.cells for row in islice(source.rows, _PREVIEW_ROWS)]
    columns = list(dict.fromkeys([*source.columns, *(name for row in rows for name in row)]))
    return Preview(
        columns=columns,
        text_column=(layout.match(columns) or {}).get("text"),
        rows=[[str(row.get(name, ""))[:MAX_QUERY_CHARS] for name in columns] for row in rows],
    )


@router.get("", name="list")
async def list_jobs(
    backend: UsesBackend,
    owner: Owner,
    limit: Annotated[int, Query(ge=1, le=MAX_RESULTS)] = 100,
    offset: Annotated[int, Query(ge=0, le=MAX_JOB_ROWS)] = 0,
) -> JobList:
    """Your jobs, newest first."""
    jobs = await asyncio.to_thread(backend.jobs.store.newest, owner, limit, offset)
    return JobList(results=[await _with_absentees(job, backend) for job in jobs])


@router.get("/{id}")
async def progress(id: str, backend: UsesBackend, owner: Owner) -> Job:
    """A job's state, how many of its rows are done, and how long the rest may take."""
    return await _with_absentees(
        await asyncio.to_thread(backend.jobs.store.job, id, owner), backend
    )


@router.get(
    "/{id}/events",
    response_class=StreamingResponse,
    responses={200: {"content": {"text/event-stream": {}}}},
)
async def events(id: str, backend: UsesBackend, owner: Owner) -> Response:
    """The job as a server-sent event whenever it changes, until it is over."""

    async def stream(job: Job) -> AsyncIterator[str]:
        with suppress(NotFound):
            while True:
                yield f"data: {job.model_dump_json()}\n\n"
                if job.is_over:
                    return
                shown = job.state, job.done, job.waiting_for
                # Proxies close a quiet stream, so an event also comes when nothing has changed.
                for _ in range(_QUIET_ROUNDS):
                    await asyncio.sleep(_EVENT_SECONDS)
                    with suppress(RedisError):
                        job = await progress(id, backend, owner)
                    if (job.state, job.done, job.waiting_for) != shown:
                        break

    headers = {"Cache-Control": "no-store", "X-Accel-Buffering": "no"}
    first = await progress(id, backend, owner)
    return StreamingResponse(stream(first), media_type="text/event-stream", headers=headers)


@router.get(
    "/{id}/results",
    response_class=StreamingResponse,
    responses={200: {"content": {each.media_type: {} for each in FORMATS.values()}}},
)
def results(
    id: str, query: Annotated[ResultsQuery, Query()], backend: UsesBackend, owner: Owner
) -> Response:
    """A job's rows, in input order."""
    store = backend.jobs.store
    job = store.job(id, owner)
    if not (job.is_over or query.partial):
        raise Conflict(
            f"the job is {job.state}, with {job.done} of {job.total} rows done; "
            "add `partial=true` for the results so far"
        )
    output = JobOutput(store, store.record(id), only_finished=query.partial)
    return StreamingResponse(
        FORMATS[query.format].write(Selection(output, query)),
        media_type=FORMATS[query.format].media_type,
        headers={"Content-Disposition": f'attachment; filename="{job.id}.{query.format}"'},
    )


@router.post("/{id}/cancel")
def cancel(id: str, backend: UsesBackend, owner: Owner) -> Job:
    """Stop a job. The rows that are done keep their results."""
    store = backend.jobs.store
    store.end(store.record(id, owner).spec.id, "cancelled")
    return store.job(id)


@router.post("/{id}/retry", status_code=202)
def retry(id: str, backend: UsesBackend, owner: Owner) -> Job:
    """Run again the rows that crashed a worker or were never reached. The rest stay."""
    store = backend.jobs.store
    backend.jobs.advance(id, store.reopen(store.record(id, owner).spec.id))
    return store.job(id)


@router.delete("/{id}", status_code=204)
def delete(id: str, backend: UsesBackend, owner: Owner) -> None:
    """Stop a job, and remove its rows and results."""
    backend.jobs.store.delete(id, owner)


async def _with_absentees(job: Job, backend: Backend) -> Job:
    if job.is_over:
        return job
    spec = (await asyncio.to_thread(backend.jobs.store.record, job.id)).spec
    pipeline = PIPELINES[spec.operation]
    queues = [
        operation.queue for operation in pipeline.operations(pipeline.options(**spec.options))
    ]
    ready = {worker.queue for worker in await backend.roster.workers() if worker.ready}
    job.waiting_for = sorted({queue.service for queue in queues if queue.name not in ready})
    return job
