"""From an upload to an accepted job."""

import asyncio
import hashlib
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any, BinaryIO
from uuid import uuid4

from pydantic import BaseModel, TypeAdapter, ValidationError

from punwright.errors import Conflict, InvalidInput, NotFound
from punwright.jobs.intake import store_job
from punwright.jobs.room import wait_for_disk
from punwright.jobs.spec import JobSpec
from punwright.pipelines import PIPELINES
from punwright.pipelines.flow import Pipeline
from punwright.queue.messages import Pins
from punwright.readers.rows import Layout
from punwright.readers.table import read_upload
from punwright.schemas.jobs import JobOperation
from punwright_gateway.backend import Backend
from punwright_gateway.problems import describe_fields

_OBJECT = TypeAdapter(dict[str, Any])
_NAMES = TypeAdapter(dict[str, str | None])
_SECONDS_A_DAY = 86_400
# Reading holds Python's lock, so more files at once would only slow the direct calls.
_READERS = asyncio.Semaphore(4)


@dataclass(frozen=True)
class Submission:
    file: BinaryIO
    filename: str
    operation: JobOperation
    options: str
    owner: str
    request_id: str
    idempotency_key: str | None

    async def accept(self, backend: Backend) -> str:
        """The job's id, once it is on disk."""
        pipeline = PIPELINES[self.operation]
        chosen, layout = _parse_options(self.options, pipeline)
        model = getattr(chosen, "model", None)
        pins = await backend.roster.pin(pipeline.operations(chosen), model, or_later=True)
        async with _READERS:
            job_id = await asyncio.to_thread(self._store, backend, chosen, layout, pins)
        await asyncio.to_thread(wait_for_disk, backend.jobs.store)
        return job_id

    def _store(self, backend: Backend, chosen: BaseModel, layout: Layout, pins: Pins) -> str:
        store, job_id, fingerprint = backend.jobs.store, uuid4().hex, ""
        if self.idempotency_key:
            job_id = hashlib.sha256(f"{self.owner} {self.idempotency_key}".encode()).hexdigest()[
                :32
            ]
            digest = hashlib.file_digest(self.file, "sha256")  # type: ignore[call-overload]
            digest.update(repr((self.operation, chosen, layout)).encode())
            fingerprint = digest.hexdigest()
            self.file.seek(0)

        def require_same() -> str:
            if store.record(job_id).spec.fingerprint != fingerprint:
                raise Conflict("Idempotency-Key: it was used for another file or other options")
            return job_id

        with suppress(NotFound):
            return require_same()
        table = read_upload(self.file, self.filename, layout)
        spec = JobSpec(
            id=job_id,
            owner=self.owner,
            fingerprint=fingerprint,
            request_id=self.request_id,
            operation=self.operation,
            options=chosen.model_dump(),
            filename=self.filename,
            columns=table.columns,
            fields=table.fields,
            total=table.total,
            created_at=datetime.now(UTC),
            retention_seconds=max(1, round(backend.settings.job_retention_days * _SECONDS_A_DAY)),
        )
        backend.jobs.advance(job_id, store_job(store, spec, table, pins))
        # A request with the same key may have got in first.
        return require_same()


def _parse_options(document: str, pipeline: Pipeline[Any]) -> tuple[BaseModel, Layout]:
    keys = {"column": "text"} if ("text",) in pipeline.layouts else {}
    keys |= {f"{name}_column": name for name in pipeline.optional}
    keys |= {f"{name}_column": name for names in pipeline.layouts if names[1:] for name in names}
    try:
        given = _OBJECT.validate_json(document)
        names = _NAMES.validate_python({key: given.pop(key, None) for key in (*keys, "sheet")})
        chosen = pipeline.options.model_validate(given)
    except ValidationError as error:
        raise InvalidInput(describe_fields(error.errors(), inside="options")) from None
    named = {field: column for key, field in keys.items() if (column := names[key])}
    return chosen, Layout(pipeline.layouts, named, pipeline.optional, names["sheet"])
