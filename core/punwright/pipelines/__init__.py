"""Each call as a composition of operations, written once for direct calls and for jobs."""

from typing import Any

from punwright.pipelines.analyze import ANALYZE
from punwright.pipelines.augment import AUGMENT
from punwright.pipelines.classify import CLASSIFY
from punwright.pipelines.filter import FILTER
from punwright.pipelines.flow import Pipeline
from punwright.pipelines.funniness import FUNNINESS
from punwright.pipelines.rank import RANK
from punwright.schemas.jobs import JobOperation

PIPELINES: dict[JobOperation, Pipeline[Any]] = {
    "classify": CLASSIFY,
    "funniness": FUNNINESS,
    "rank": RANK,
    "augment": AUGMENT,
    "filter": FILTER,
    "analyze": ANALYZE,
}
