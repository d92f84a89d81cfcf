"""The part of a job that is fixed when it is accepted."""

from datetime import datetime
from typing import Any

from pydantic import BaseModel

from punwright.queue.messages import Pins
from punwright.schemas.jobs import JobOperation

FORMAT_VERSION = 1


class JobSpec(BaseModel):
    format_version: int = FORMAT_VERSION
    id: str
    operation: JobOperation
    options: dict[str, Any]
    pins: Pins
    filename: str
    columns: list[str]
    # The column that holds each field of an item.
    fields: dict[str, str]
    total: int
    chunk_size: int
    created_at: datetime
    retention_seconds: int

    @property
    def chunks(self) -> int:
        return -(-self.total // self.chunk_size)
