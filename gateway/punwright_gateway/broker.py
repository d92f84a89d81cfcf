"""Sending a task and awaiting its reply, with one Redis connection for all replies."""

import asyncio
import time
from uuid import uuid4

from celery import Celery
from redis import RedisError
from redis.asyncio import Redis

from punwright.errors import TaskFailed, Unavailable
from punwright.pipelines.flow import Call, Result
from punwright.queue.app import redis_options, send
from punwright.queue.messages import Message, Reply, ReplyAddress
from punwright.schemas.system import ModelPin
from punwright.settings import Settings
from punwright_gateway.roster import Roster

_CHECK_SECONDS = 0.5


class Broker:
    def __init__(self, settings: Settings, app: Celery, roster: Roster) -> None:
        self._settings = settings
        self._app = app
        self._roster = roster
        self._inbox = f"punwright:replies:{uuid4().hex}"
        self._waiting: dict[str, asyncio.Future[Reply]] = {}

    async def call(self, call: Call, models: dict[str, ModelPin]) -> list[Result]:
        address = ReplyAddress(inbox=self._inbox, call_id=uuid4().hex)
        message = Message(
            items=list(call.items), options=dict(call.options), models=models, to=address
        )
        queue, timeout = call.operation.queue, self._settings.call_timeout
        deadline = time.monotonic() + timeout
        future = self._waiting[address.call_id] = asyncio.Future[Reply]()
        try:
            await self._roster.ready(queue)
            await asyncio.to_thread(send, self._app, call.operation, message, timeout)
            while not (await asyncio.wait([future], timeout=_CHECK_SECONDS))[0]:
                # A worker that died will not answer, and the caller should hear so now.
                await self._roster.ready(queue)
                if time.monotonic() > deadline:
                    raise Unavailable(
                        f"the {queue.service} service gave no answer in {timeout:g} s",
                        queue.service,
                    )
        finally:
            del self._waiting[address.call_id]
        reply = future.result()
        if reply.failure:
            raise TaskFailed(reply.failure)
        return reply.results

    async def listen(self) -> None:
        """Hand each reply to its caller, until cancelled."""
        async with Redis.from_url(self._settings.broker_url, **redis_options()) as redis:
            while True:
                try:
                    popped = await redis.blpop([self._inbox], timeout=1)
                except RedisError:
                    await asyncio.sleep(_CHECK_SECONDS)
                    continue
                if popped:
                    reply = Reply.model_validate_json(popped[1])
                    future = self._waiting.get(reply.call_id)
                    if future and not future.done():
                        future.set_result(reply)
