"""What a service offers its worker. Each service's `tasks.py` has a `LOADERS` table."""

from collections.abc import Callable, Mapping
from typing import Any

from punwright.models.store import ModelStore
from punwright.topology import Operation, Queue

Result = dict[str, Any]
# Called with a list of items, and the operation's options by name.
Handler = Callable[..., list[Result]]
Handlers = Mapping[Operation, Handler]
Loaders = Mapping[Queue, Callable[[ModelStore], Handlers]]
