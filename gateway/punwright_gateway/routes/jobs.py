"""Batch jobs."""

import asyncio
from datetime import UTC, datetime
from typing import Annotated, Any
from uuid import uuid4

from fastapi import APIRouter, Form, Query, Response, UploadFile
from fastapi.responses import StreamingResponse
from pydantic import BaseModel, TypeAdapter, ValidationError

from punwright.errors import Conflict, InvalidInput
from punwright.jobs.output import JobOutput
from punwright.jobs.spec import JobSpec
from punwright.limits import MAX_RESULTS
from punwright.pipelines import PIPELINES
from punwright.pipelines.flow import Pipeline
from punwright.readers.rows import Layout
from punwright.readers.table import read_table
from punwright.schemas.jobs import Job, JobList, JobOperation, ResultFormat
from punwright_gateway.backend import UsesBackend
from punwright_gateway.downloads import FORMATS
from punwright_gateway.problems import describe_fields

router = APIRouter(prefix="/v1/jobs", tags=["jobs"])

_OBJECT = TypeAdapter(dict[str, Any])
_COLUMNS = TypeAdapter(dict[str, str | None])
_SECONDS_A_DAY = 86_400


@router.post("", status_code=202)
async def submit(
    file: UploadFile,
    operation: Annotated[JobOperation, Form(examples=["analyze"])],
    backend: UsesBackend,
    response: Response,
    options: Annotated[
        str, Form(description="The call's options as JSON, and `column` to name the text column.")
    ] = "{}",
) -> Job:
    """Run a call on every row of a CSV, TSV, JSON, JSON Lines or text file."""
    pipeline = PIPELINES[operation]
    chosen, layout = _parse_options(options, pipeline)
    filename = file.filename or ""
    table = await asyncio.to_thread(read_table, await file.read(), filename, layout)
    spec = JobSpec(
        id=uuid4().hex,
        operation=operation,
        options=chosen.model_dump(),
        pins=await backend.pin(pipeline, chosen),
        filename=filename,
        columns=table.columns,
        fields=table.fields,
        total=len(table.rows),
        chunk_size=min(step.chunk_size for step in pipeline.operations(chosen)),
        created_at=datetime.now(UTC),
        retention_seconds=max(1, round(backend.settings.job_retention_days * _SECONDS_A_DAY)),
    )
    await asyncio.to_thread(backend.jobs.start, spec, table.rows)
    response.headers["Location"] = f"{router.prefix}/{spec.id}"
    return await asyncio.to_thread(backend.jobs.store.job, spec.id)


@router.get("", name="list")
def list_jobs(
    backend: UsesBackend, limit: Annotated[int, Query(ge=1, le=MAX_RESULTS)] = 100
) -> JobList:
    """The newest jobs, newest first."""
    return JobList(results=backend.jobs.store.newest(limit))


@router.get("/{id}")
def progress(id: str, backend: UsesBackend) -> Job:
    """A job's state, and how many of its rows are done."""
    return backend.jobs.store.job(id)


@router.get(
    "/{id}/results",
    response_class=StreamingResponse,
    responses={200: {"content": {each.media_type: {} for each in FORMATS.values()}}},
)
def results(id: str, backend: UsesBackend, format: ResultFormat = "jsonl") -> Response:
    """The rows of a job that is over, in input order."""
    store = backend.jobs.store
    job = store.job(id)
    if not job.is_over:
        raise Conflict(f"the job is {job.state}, with {job.done} of {job.total} rows done")
    return StreamingResponse(
        FORMATS[format].write(JobOutput(store, store.spec(id))),
        media_type=FORMATS[format].media_type,
        headers={"Content-Disposition": f'attachment; filename="{job.id}.{format}"'},
    )


@router.post("/{id}/cancel")
def cancel(id: str, backend: UsesBackend) -> Job:
    """Stop a job. The rows that are done keep their results."""
    backend.jobs.store.end(id, "cancelled")
    return backend.jobs.store.job(id)


@router.delete("/{id}", status_code=204)
def delete(id: str, backend: UsesBackend) -> None:
    """Stop a job, and remove its rows and results."""
    backend.jobs.store.delete(id)


def _parse_options(document: str, pipeline: Pipeline[Any]) -> tuple[BaseModel, Layout]:
    keys = {"column": "text"} if ("text",) in pipeline.layouts else {}
    keys |= {f"{name}_column": name for name in pipeline.optional}
    try:
        given = _OBJECT.validate_json(document)
        columns = _COLUMNS.validate_python({key: given.pop(key, None) for key in keys})
        chosen = pipeline.options.model_validate(given)
    except ValidationError as error:
        raise InvalidInput(describe_fields(error.errors(), inside="options")) from None
    named = {keys[key]: column for key, column in columns.items() if column}
    return chosen, Layout(pipeline.layouts, named, pipeline.optional)
