"""One caller's direct call, from its admission until it is answered or the caller leaves."""

import asyncio
from collections.abc import Coroutine, Sequence
from typing import Annotated, Any, TypeVar

from fastapi import Depends, Request
from pydantic import BaseModel
from starlette.requests import ClientDisconnect

from punwright.errors import Busy, InvalidInput, TaskFailed
from punwright.handlers import Result
from punwright.pipelines.flow import Call, Flow, Item, Pipeline, call_one
from punwright.queue.messages import Pins
from punwright.topology import Operation
from punwright_gateway.backend import Backend

T = TypeVar("T")

_RETRY_SECONDS = 5


class Calls:
    def __init__(self, request: Request) -> None:
        self._request = request
        self._backend: Backend = request.state.backend

    async def run(
        self, pipeline: Pipeline[Any], items: Sequence[Item], options: BaseModel
    ) -> dict[str, Any]:
        """A response: the results, and the models that made them."""
        operations = pipeline.operations(options)
        pins = await self._admit(operations, getattr(options, "model", None))
        results = await self._while_wanted(self._drive(pipeline.start(items, options), pins))
        models = {role: pin.name for queue in pins.values() for role, pin in queue.items()}
        return {"model": models.get(operations[0].role or ""), "models": models, "results": results}

    async def ask(self, operation: Operation, query: BaseModel) -> Result:
        return await self.answer(call_one(operation, [query.model_dump()]), [operation])

    async def answer(self, flow: Flow, operations: Sequence[Operation]) -> Result:
        """For a flow with one result, whose error is the request's error."""
        (result,) = await self._while_wanted(self._drive(flow, await self._admit(operations)))
        if error := result.get("error"):
            is_ours = error["code"] in ("internal", "crashed")
            raise (TaskFailed if is_ours else InvalidInput)(error["message"])
        return result

    async def _admit(self, operations: Sequence[Operation], model: str | None = None) -> Pins:
        """A call that is let in is never turned away half done."""
        pins = await self._backend.roster.pin(operations, model)
        for queue in (operation.queue for operation in operations):
            if self._backend.batcher.waiting[queue.name] >= self._backend.settings.queue_limit:
                advice = "try again shortly, or submit a job"
                raise Busy(f"the {queue.service} service's queue is full; {advice}", _RETRY_SECONDS)
        return pins

    async def _drive(self, flow: Flow, pins: Pins) -> list[Result]:
        try:
            calls = next(flow)
            while True:
                stage = [asyncio.ensure_future(self._call(call, pins)) for call in calls]
                try:
                    outcomes = await asyncio.gather(*stage)
                finally:
                    for each in stage:
                        each.cancel()
                calls = flow.send(outcomes)
        except StopIteration as end:
            return list(end.value)

    async def _call(self, call: Call, pins: Pins) -> list[Result]:
        if not call.items:
            return []
        queue, backend = call.operation.queue, self._backend
        workers = len(await backend.roster.ready(queue))
        request_id = self._request.state.request_id
        return await backend.batcher.run(call, pins[queue.name], workers, request_id)

    async def _while_wanted(self, work: Coroutine[Any, Any, T]) -> T:
        async def caller_leaves() -> None:
            while (await self._request.receive())["type"] != "http.disconnect":
                pass

        working, watching = asyncio.create_task(work), asyncio.create_task(caller_leaves())
        try:
            await asyncio.wait([working, watching], return_when=asyncio.FIRST_COMPLETED)
            if not working.done():
                raise ClientDisconnect
            return working.result()
        finally:
            working.cancel()
            watching.cancel()


async def _calls(request: Request) -> Calls:
    return Calls(request)


UsesCalls = Annotated[Calls, Depends(_calls)]
