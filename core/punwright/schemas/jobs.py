from datetime import datetime
from typing import Annotated, Literal

from pydantic import BaseModel, Field

from punwright.limits import MAX_COLUMNS, MAX_QUERY_CHARS
from punwright.schemas.common import Record, Strict
from punwright.schemas.system import ModelPin

JobOperation = Literal["classify", "funniness", "rank", "augment", "filter", "analyze"]
JobState = Literal["queued", "running", "succeeded", "failed", "cancelled"]
ResultFormat = Literal["jsonl", "json", "csv", "tsv", "xlsx"]


class Job(Record):
    id: str
    operation: JobOperation
    filename: str
    state: JobState
    total: int
    done: int = Field(description="Rows finished, the failed ones included.")
    failed: int = Field(description="Rows whose result is an error.")
    seconds_left: float | None = Field(description="An estimate, once some rows are done.")
    waiting_for: list[str] = Field([], description="Services that it needs, with no worker ready.")
    counts: dict[str, dict[str, int]] = Field(
        description="The puns found; or per strategy, the variants kept and those rejected."
    )
    created_at: datetime
    expires_at: datetime | None = Field(description="Set when the job is over.")
    models: list[ModelPin]
    error: str | None = Field(description="Why the whole job failed.")

    @property
    def is_over(self) -> bool:
        return self.state not in ("queued", "running")

    @property
    def puns(self) -> int:
        return self.counts.get("verdicts", {}).get("pun", 0)


class JobList(BaseModel):
    results: list[Job]


class ResultsQuery(Strict):
    format: ResultFormat = "jsonl"
    partial: bool = Field(False, description="Just the rows that are done, even while it runs.")
    flagged: bool = Field(False, description="Just the puns, the likeliest first.")
    field: list[Annotated[str, Field(min_length=1, max_length=5 * MAX_QUERY_CHARS)]] = Field(
        [],
        max_length=MAX_COLUMNS,
        description="Just these fields: `source`, `name=source` or `name:=text with {source}`.",
    )
    labels: str | None = Field(
        None, pattern=r"^[^,]{1,50},[^,]{1,50}$", description="How to write `is_pun`, as `yes,no`."
    )
    header: bool = Field(True, description="For CSV, TSV and xlsx.")


class Preview(BaseModel):
    columns: list[str]
    text_column: str | None = Field(description="The one that a job would take for the text.")
    rows: list[list[str]] = Field(description="The first few.")
