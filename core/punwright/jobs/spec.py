"""The part of a job that is fixed when it is accepted."""

from datetime import datetime
from typing import Any

from pydantic import BaseModel

from punwright.schemas.jobs import JobOperation

FORMAT_VERSION = 1


class JobSpec(BaseModel):
    format_version: int = FORMAT_VERSION
    id: str
    # A digest of the API key; empty where the gateway has none.
    owner: str = ""
    # A digest of the file and options, to tell a repeated request from another under its key.
    fingerprint: str = ""
    request_id: str = ""
    operation: JobOperation
    options: dict[str, Any]
    filename: str
    columns: list[str]
    # The column that holds each field of an item.
    fields: dict[str, str]
    total: int
    created_at: datetime
    retention_seconds: int
