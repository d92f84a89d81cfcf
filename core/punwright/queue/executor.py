"""Running one task's message through a service's handler, and delivering the results."""

import logging
import traceback
from collections.abc import Collection
from typing import Any

from redis import Redis

from punwright.errors import InvalidInput, item_error
from punwright.handlers import Handlers, Result
from punwright.jobs.runner import JobRunner
from punwright.queue.messages import JobStep, Message, Reply, ReplyAddress
from punwright.schemas.system import ModelPin
from punwright.topology import Operation

_MAX_ATTEMPTS = 4
_ATTEMPTS_LIFETIME = 3600
_REPLY_LIFETIME = 60

log = logging.getLogger(__name__)


class Executor:
    def __init__(
        self, handlers: Handlers, models: Collection[ModelPin], redis: Redis, jobs: JobRunner
    ) -> None:
        self._handlers = handlers
        self._models = models
        self._redis = redis
        self._jobs = jobs

    def execute(self, operation: Operation, message: Message, task_id: str) -> str:
        """Safe to run twice for one message. Returns a summary for Flower."""
        if isinstance(message.to, JobStep) and not self._jobs.needs(message.to):
            self._jobs.advance(message.to.job_id, message.to.chunk)
            return "not needed"
        for pin in message.models.values():
            if pin not in self._models:
                return self._fail(
                    message,
                    f"a {operation.queue.service} worker does not hold the model {pin.name} "
                    f"({pin.digest}) that this work was accepted with; submit it again",
                )

        attempts_key = f"punwright:attempts:{task_id}"
        pipe = self._redis.pipeline()
        pipe.incr(attempts_key)
        pipe.expire(attempts_key, _ATTEMPTS_LIFETIME)
        if pipe.execute()[0] > _MAX_ATTEMPTS:
            text = f"{operation.name} crashed or timed out {_MAX_ATTEMPTS} times on this batch"
            results = [item_error("crashed", text) for _ in message.items]
        else:
            options = dict(message.options)
            if operation.role:
                options["model"] = message.models[operation.role].name
            results = self._run(operation, message.items, options)

        if isinstance(message.to, JobStep):
            self._jobs.complete(message.to, results)
        else:
            self._reply(message.to, results=results)
        self._redis.delete(attempts_key)
        return f"{len(results)} results, {sum('error' in result for result in results)} errors"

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

    def _fail(self, message: Message, reason: str) -> str:
        if isinstance(message.to, JobStep):
            self._jobs.store.end(message.to.job_id, "failed", reason)
        else:
            self._reply(message.to, failure=reason)
        return reason

    def _reply(self, address: ReplyAddress, **outcome: Any) -> None:
        reply = Reply(call_id=address.call_id, **outcome).model_dump_json()
        pipe = self._redis.pipeline()
        pipe.rpush(address.inbox, reply)
        pipe.expire(address.inbox, _REPLY_LIFETIME)
        pipe.execute()
