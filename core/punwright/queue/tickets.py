"""Numbered tickets, which tell a job's task that is still in line from one that was lost."""

from enum import IntEnum
from typing import Any, Self

from pydantic import BaseModel

_DRAWN, _CALLED = "punwright:tickets:drawn", "punwright:tickets:called"


class Priority(IntEnum):
    """Redis serves 0 first."""

    DIRECT = 0
    SMALL_JOB = 3
    LARGE_JOB = 6


def line_key(queue: str, priority: int) -> str:
    """The broker's list for one priority of a queue."""
    return f"{queue}:{priority}" if priority else queue


class Ticket(BaseModel):
    queue: str
    priority: int
    number: int

    @classmethod
    def draw(cls, redis: Any, queue: str, priority: int) -> Self:
        return cls(queue=queue, priority=priority, number=redis.incr(_DRAWN))

    def call(self, redis: Any) -> None:
        redis.zadd(_CALLED, {line_key(self.queue, self.priority): self.number}, gt=True)

    def is_in_line(self, redis: Any) -> bool:
        """A line is served in order, so no later ticket may have been called."""
        line = line_key(self.queue, self.priority)
        length, called = redis.pipeline().llen(line).zscore(_CALLED, line).execute()
        return bool(length) and self.number > (called or 0)
