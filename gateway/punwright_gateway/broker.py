"""Sending a task and awaiting its reply, with one Redis connection for all replies."""

import asyncio
import time
from contextlib import suppress
from uuid import uuid4

from redis import RedisError
from redis.asyncio import BlockingConnectionPool, Redis
from redis.asyncio.retry import Retry
from redis.backoff import NoBackoff

from punwright.errors import TaskFailed, Unavailable
from punwright.handlers import Result
from punwright.pipelines.flow import Call
from punwright.queue.connection import redis_options
from punwright.queue.envelope import envelope
from punwright.queue.messages import (
    ATTEMPTS_LIFETIME,
    DROPPED,
    Message,
    Models,
    Reply,
    ReplyAddress,
)
from punwright.queue.tickets import Priority
from punwright.settings import Settings
from punwright.topology import Operation
from punwright_gateway.metrics import BATCH_ITEMS, TASK_SECONDS
from punwright_gateway.roster import Roster

_CHECK_SECONDS = 0.5


class Broker:
    def __init__(self, settings: Settings, roster: Roster) -> None:
        self._settings = settings
        self._roster = roster
        # A connection that a restart of Redis has closed gets a second try.
        retry = Retry(NoBackoff(), 1)
        pool = BlockingConnectionPool.from_url(settings.broker_url, retry=retry, **redis_options())
        self._redis = Redis.from_pool(pool)
        self._inbox = f"punwright:replies:{uuid4().hex}"
        self._waiting: dict[str, asyncio.Future[Reply]] = {}
        self._is_expecting = asyncio.Event()

    async def call(self, call: Call, models: Models, request_ids: list[str]) -> list[Result]:
        address = ReplyAddress(inbox=self._inbox, call_id=uuid4().hex)
        message = Message(
            items=list(call.items),
            options=dict(call.options),
            models=models,
            to=address,
            request_ids=request_ids,
        )
        BATCH_ITEMS.labels(call.operation.name).observe(len(call.items))
        future = self._waiting[address.call_id] = asyncio.Future[Reply]()
        try:
            with TASK_SECONDS.labels(call.operation.name).time():
                await self._see_through(call.operation, message, future)
        finally:
            del self._waiting[address.call_id]
            if not future.done():
                with suppress(RedisError):
                    pipe = self._redis.pipeline()
                    pipe.hset(address.attempts_key, DROPPED, 1)
                    pipe.expire(address.attempts_key, ATTEMPTS_LIFETIME)
                    await pipe.execute()
        reply = future.result()
        if reply.failure:
            raise TaskFailed(reply.failure)
        return reply.results

    async def listen(self) -> None:
        """Hand each reply to its caller, until cancelled."""
        async with self._redis:
            while True:
                # Asking for a further reply would hold up the caller of the last one.
                if all(future.done() for future in self._waiting.values()):
                    self._is_expecting.clear()
                    await self._is_expecting.wait()
                try:
                    popped = await self._redis.blpop([self._inbox], timeout=1)
                except RedisError:
                    await asyncio.sleep(_CHECK_SECONDS)
                    continue
                if popped:
                    reply = Reply.model_validate_json(popped[1])
                    future = self._waiting.get(reply.call_id)
                    if future and not future.done():
                        future.set_result(reply)

    async def _see_through(
        self, operation: Operation, message: Message, reply: asyncio.Future[Reply]
    ) -> None:
        queue, timeout = operation.queue, self._settings.call_timeout
        deadline = time.monotonic() + timeout
        workers: set[str] | None = None
        while not reply.done():
            # If no worker is left, the caller should hear so now.
            alive = {worker.life for worker in await self._roster.ready(queue)}
            # A worker that has gone may have taken the task with it.
            if workers is None or workers - alive:
                await self._redis.lpush(*envelope(operation, message, Priority.DIRECT, timeout))
                self._is_expecting.set()
            workers = alive
            if time.monotonic() > deadline:
                reason = f"the {queue.service} service gave no answer in {timeout:g} s"
                raise Unavailable(reason, queue.service)
            await asyncio.wait([reply], timeout=_CHECK_SECONDS)
