"""A task in Celery's message protocol 2, ready to be pushed onto a Redis list.

Celery's own sender blocks, so the gateway would have to hand each call to a thread.
"""

import json
from base64 import b64encode
from datetime import UTC, datetime, timedelta
from uuid import uuid4

from punwright.queue.messages import Message
from punwright.queue.tickets import Priority, line_key
from punwright.topology import Operation


def envelope(
    operation: Operation, message: Message, priority: Priority, lifetime: float | None = None
) -> tuple[str, str]:
    """The arguments for LPUSH."""
    task_id, queue = str(uuid4()), operation.queue.name
    headers = {
        "task": operation.name,
        "id": task_id,
        # Task events carry the arguments to Flower unless they are given a stand-in.
        "argsrepr": f"({len(message.items)} items, {message.to})",
        "kwargsrepr": "{}",
        "expires": lifetime and (datetime.now(UTC) + timedelta(seconds=lifetime)).isoformat(),
    }
    properties = {
        "body_encoding": "base64",
        "delivery_tag": task_id,
        "delivery_info": {"exchange": "", "routing_key": queue},
        "priority": priority,
    }
    body = json.dumps([[message.model_dump_json()], {}, None])
    wrapped = {
        "body": b64encode(body.encode()).decode(),
        "content-type": "application/json",
        "content-encoding": "utf-8",
        "headers": headers,
        "properties": properties,
    }
    return line_key(queue, priority), json.dumps(wrapped)
