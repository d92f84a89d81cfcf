"""What a task carries. Results go to a reply list or a job, so Flower never sees users' text."""

from typing import Any

from pydantic import BaseModel

from punwright.queue.tickets import Ticket
from punwright.schemas.system import ModelPin

# The model that must run in each role, and the same for each queue.
Models = dict[str, ModelPin]
Pins = dict[str, Models]

# The gateway sets this field among a task's attempts when every caller has left.
DROPPED = "dropped"
ATTEMPTS_LIFETIME = 3600


class ReplyAddress(BaseModel):
    """The Redis list on which a gateway waits."""

    inbox: str
    call_id: str

    @property
    def attempts_key(self) -> str:
        return f"punwright:attempts:{self.call_id}"

    def __str__(self) -> str:
        return "direct call"


class JobStep(BaseModel):
    job_id: str
    round: int
    chunk: int
    number: int

    @property
    def field(self) -> str:
        return f"{self.chunk}:{self.number}"

    @property
    def attempts_key(self) -> str:
        return f"punwright:attempts:{self.job_id}:{self.round}:{self.field}"

    def __str__(self) -> str:
        return f"job {self.job_id}, chunk {self.chunk}"


class Message(BaseModel):
    items: list[Any]
    options: dict[str, Any]
    # None if the job was accepted while this queue had no worker. Then `model_name` chooses.
    models: Models | None
    model_name: str | None = None
    to: ReplyAddress | JobStep
    ticket: Ticket | None = None
    request_ids: list[str] = []


class Reply(BaseModel):
    call_id: str
    results: list[dict[str, Any]] = []
    failure: str | None = None
