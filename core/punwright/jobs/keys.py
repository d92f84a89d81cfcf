"""Where a job lives in Redis."""

from typing import NamedTuple

# For each job that is under way, the bytes that its results are expected to need.
ACTIVE = "punwright:active-jobs"


class Keys(NamedTuple):
    # The spec, the state, the counts and the pinned models.
    record: str
    # By page: the input's rows, each with the place of its item.
    rows: str
    # By chunk: distinct items, and how many rows each stands for.
    items: str
    # By chunk and step: the results so far of the chunks under way.
    steps: str
    # By chunk and step: the ticket of a task that was sent and has not come back.
    sent: str
    # By chunk: a result for each item.
    results: str
    # The chunks under way.
    open: str
    # For each finished chunk, how many of its rows failed in a way that is worth a retry.
    settled: str


def keys_of(job_id: str) -> Keys:
    return Keys(*(f"punwright:job:{job_id}:{part}" for part in Keys._fields))


def index_of(owner: str) -> str:
    return f"punwright:jobs:{owner}"
