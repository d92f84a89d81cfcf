from datetime import datetime
from typing import Literal

from pydantic import BaseModel, Field

from punwright.schemas.system import ModelPin

JobOperation = Literal["classify", "funniness", "augment", "filter", "analyze"]
JobState = Literal["queued", "running", "succeeded", "failed", "cancelled"]
ResultFormat = Literal["jsonl", "json", "csv", "xlsx"]


class Job(BaseModel):
    id: str
    operation: JobOperation
    filename: str
    state: JobState
    total: int
    done: int = Field(description="Rows finished, the failed ones included.")
    failed: int = Field(description="Rows whose result is an error.")
    counts: dict[str, dict[str, int]] = Field(
        description="For `augment`: per strategy, the variants kept and each filter's rejections."
    )
    created_at: datetime
    models: list[ModelPin]
    error: str | None = Field(description="Why the whole job failed.")

    @property
    def is_over(self) -> bool:
        return self.state not in ("queued", "running")


class JobList(BaseModel):
    results: list[Job]
