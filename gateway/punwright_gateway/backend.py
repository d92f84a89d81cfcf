"""Everything behind the routes: workers for direct calls, and the job store."""

import asyncio
from collections.abc import Sequence
from typing import Annotated, Any

from fastapi import Depends, Request
from pydantic import BaseModel

from punwright.errors import InvalidInput, TaskFailed
from punwright.jobs.runner import JobRunner
from punwright.jobs.store import JobStore
from punwright.pipelines.flow import Call, Item, Pipeline, Result
from punwright.queue.app import connect, make_app
from punwright.queue.messages import Pins
from punwright.settings import Settings
from punwright.topology import Operation
from punwright_gateway.batching import Batcher
from punwright_gateway.broker import Broker
from punwright_gateway.roster import Roster


class Backend:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        redis, app = connect(settings), make_app(settings)
        self.roster = Roster(redis)
        self.jobs = JobRunner(JobStore(redis), app)
        self.broker = Broker(settings, app, self.roster)
        self._batcher = Batcher(self.broker.call)

    async def pin(self, pipeline: Pipeline[Any], options: BaseModel) -> Pins:
        return await self.roster.pin(pipeline.operations(options), getattr(options, "model", None))

    async def run(
        self, pipeline: Pipeline[Any], items: Sequence[Item], options: BaseModel
    ) -> dict[str, Any]:
        """A response: the results, and the models that made them."""
        pins = await self.pin(pipeline, options)
        flow = pipeline.start(items, options)
        try:
            calls = next(flow)
            while True:
                calls = flow.send(await asyncio.gather(*(self._call(c, pins) for c in calls)))
        except StopIteration as end:
            results = end.value
        models = {role: pin.name for queue in pins.values() for role, pin in queue.items()}
        main_role = pipeline.operations(options)[0].role
        return {"model": models.get(main_role or ""), "models": models, "results": results}

    async def ask(self, operation: Operation, query: BaseModel) -> Result:
        """One query, whose error is the request's error."""
        pins = await self.roster.pin([operation])
        (result,) = await self._call(Call(operation, [query.model_dump()]), pins)
        if error := result.get("error"):
            raise (InvalidInput if error["code"] == "invalid" else TaskFailed)(error["message"])
        return result

    async def _call(self, call: Call, pins: Pins) -> list[Result]:
        if not call.items:
            return []
        queue = call.operation.queue
        return await self._batcher.run(call, pins[queue.name], len(await self.roster.ready(queue)))


async def _backend(request: Request) -> Backend:
    backend: Backend = request.state.backend
    return backend


UsesBackend = Annotated[Backend, Depends(_backend)]
