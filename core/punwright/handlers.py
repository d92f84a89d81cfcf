"""What a service offers its worker. Each service's `tasks.py` has a `LOADERS` table."""

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any

from punwright.topology import Operation, Queue

if TYPE_CHECKING:
    from punwright.models.store import ModelStore

Result = dict[str, Any]
# Called with a list of items, and the operation's options by name.
Handler = Callable[..., list[Result]]
Handlers = Mapping[Operation, Handler]
Loaders = Mapping[Queue, Callable[["ModelStore"], Handlers]]
