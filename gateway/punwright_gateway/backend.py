"""Everything behind the routes: workers for direct calls, and the job store."""

from typing import Annotated

from fastapi import Depends, Request

from punwright.jobs.runner import JobRunner
from punwright.jobs.store import JobStore
from punwright.queue.connection import connect
from punwright.settings import Settings
from punwright_gateway.batching import Batcher
from punwright_gateway.broker import Broker
from punwright_gateway.roster import Roster


class Backend:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.redis = connect(settings)
        self.roster = Roster(self.redis)
        self.jobs = JobRunner(JobStore(self.redis))
        self.broker = Broker(settings, self.roster)
        self.batcher = Batcher(self.broker.call)


async def _backend(request: Request) -> Backend:
    backend: Backend = request.state.backend
    return backend


UsesBackend = Annotated[Backend, Depends(_backend)]
