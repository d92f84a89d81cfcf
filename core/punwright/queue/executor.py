"""Running one task's message through a service's handler, and delivering the results."""

import json
import logging
import traceback
from collections.abc import Callable, Sequence
from typing import Any

from redis import Redis

from punwright.errors import InvalidInput, item_error
from punwright.handlers import Handlers, Result
from punwright.jobs.runner import JobRunner
from punwright.queue.messages import (
    ATTEMPTS_LIFETIME,
    DROPPED,
    JobStep,
    Message,
    Models,
    Reply,
    ReplyAddress,
)
from punwright.queue.presence import choose_models
from punwright.schemas.system import ModelPin
from punwright.topology import Operation

_ATTEMPTS_ALONE = 2
_REPLY_LIFETIME = 60

log = logging.getLogger(__name__)


class Executor:
    def __init__(
        self, handlers: Handlers, models: Sequence[ModelPin], redis: Redis, jobs: JobRunner
    ) -> None:
        self._handlers = handlers
        self._models = models
        self._redis: Any = redis
        self._jobs = jobs

    def execute(self, operation: Operation, message: Message) -> str:
        """Safe to run twice for one message. Returns a summary for Flower."""
        to, key = message.to, message.to.attempts_key
        if message.ticket:
            message.ticket.call(self._redis)
        if isinstance(to, JobStep) and not self._jobs.store.start_step(to):
            self._jobs.advance(to.job_id, [to.chunk])
            return "not needed"
        try:
            options = message.options | self._model_option(operation, message)
        except InvalidInput as error:
            return self._fail(to, str(error))

        pipe = self._redis.pipeline().hincrby(key, "whole").hexists(key, DROPPED)
        attempt, is_dropped, _ = pipe.expire(key, ATTEMPTS_LIFETIME).execute()
        if is_dropped:
            return "dropped, because its caller has gone"
        requests = ", ".join(message.request_ids)
        log.info(
            "%s: %d items for %s, request %s", operation.name, len(message.items), to, requests
        )

        def run(items: list[Any]) -> list[Result]:
            return self._run(operation, items, options)

        results = run(message.items) if attempt == 1 else self._one_by_one(message, run)
        if isinstance(to, JobStep):
            self._jobs.complete(to, results)
            self._redis.delete(key)
        else:
            self._reply(to, results=results)
        return f"{len(results)} results, {sum('error' in result for result in results)} errors"

    def _model_option(self, operation: Operation, message: Message) -> dict[str, str]:
        models: Models | None = message.models
        if models is None:
            assert isinstance(message.to, JobStep)
            offer = choose_models(self._models, operation.role, message.model_name)
            models = self._jobs.store.pin(message.to.job_id, operation.queue.name, offer)
        for pin in models.values():
            if pin not in self._models:
                raise InvalidInput(
                    f"a {operation.queue.service} worker does not hold the model {pin.name} "
                    f"({pin.digest}) that this work was accepted with; submit it again"
                )
        return {"model": models[operation.role].name} if operation.role else {}

    def _one_by_one(
        self, message: Message, run: Callable[[list[Any]], list[Result]]
    ) -> list[Result]:
        """The last attempt died. Noting each item as it goes shows whether one of them did that."""
        key = message.to.attempts_key
        known, results = self._redis.hgetall(key), []
        for place, item in enumerate(message.items):
            if stored := known.get(f"result:{place}"):
                results.append(json.loads(stored))
                continue
            if self._redis.hincrby(key, f"alone:{place}") > _ATTEMPTS_ALONE:
                results.append(
                    item_error("crashed", "it crashed its worker, or timed out, each time")
                )
            else:
                results += run([item])
            pipe = self._redis.pipeline().hset(key, f"result:{place}", json.dumps(results[-1]))
            pipe.expire(key, ATTEMPTS_LIFETIME).execute()
        return results

    def _run(self, operation: Operation, items: list[Any], options: dict[str, Any]) -> list[Result]:
        try:
            return self._handlers[operation](items, **options)
        except Exception as error:
            if len(items) > 1:
                # A batch mixes callers, and one bad item must not fail the others.
                return [
                    result for item in items for result in self._run(operation, [item], options)
                ]
            if isinstance(error, InvalidInput):
                return [item_error("invalid", str(error))]
            # The exception's message may quote the user's text, so only its place is logged.
            place = "".join(traceback.format_tb(error.__traceback__))
            log.error("%s raised %s\n%s", operation.name, type(error).__name__, place)
            return [item_error("internal", f"{operation.name} failed with {type(error).__name__}")]

    def _fail(self, to: ReplyAddress | JobStep, reason: str) -> str:
        if isinstance(to, JobStep):
            self._jobs.store.end(to.job_id, "failed", reason)
        else:
            self._reply(to, failure=reason)
        return "failed for want of a model"

    def _reply(self, address: ReplyAddress, **outcome: Any) -> None:
        reply = Reply(call_id=address.call_id, **outcome).model_dump_json()
        pipe = self._redis.pipeline().rpush(address.inbox, reply)
        pipe.expire(address.inbox, _REPLY_LIFETIME).delete(address.attempts_key).execute()
