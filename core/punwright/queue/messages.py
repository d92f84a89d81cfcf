"""What a task carries. Results go to a reply list or a job, so Flower never sees users' text."""

from typing import Any

from pydantic import BaseModel

from punwright.schemas.system import ModelPin

# For each queue, the model that must run in each role.
Pins = dict[str, dict[str, ModelPin]]


class ReplyAddress(BaseModel):
    """The Redis list on which a gateway waits."""

    inbox: str
    call_id: str


class JobStep(BaseModel):
    job_id: str
    chunk: int
    name: str


class Message(BaseModel):
    items: list[Any]
    options: dict[str, Any]
    models: dict[str, ModelPin]
    to: ReplyAddress | JobStep


class Reply(BaseModel):
    call_id: str
    results: list[dict[str, Any]] = []
    failure: str | None = None
