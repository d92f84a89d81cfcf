"""What every exchange gets: an id, a timing, and headers that keep browsers from misusing it."""

import re
import time
from uuid import uuid4

from starlette.datastructures import Headers
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from punwright_gateway.metrics import REQUEST_SECONDS

# A caller's id goes into logs, so it may hold nothing that could forge a line there.
_USABLE_ID = re.compile(r"[\w.:-]{1,100}", re.ASCII)
_PROTECTIONS = [(b"x-content-type-options", b"nosniff"), (b"x-frame-options", b"DENY")]


class Stamping:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        started = time.perf_counter()
        given = Headers(scope=scope).get("x-request-id", "")
        request_id = given if _USABLE_ID.fullmatch(given) else uuid4().hex
        scope["state"]["request_id"] = request_id

        async def stamped(message: Message) -> None:
            if message["type"] == "http.response.start":
                # The route's pattern, because paths hold job ids and callers' typos.
                route = getattr(scope.get("route"), "path", "other")
                seconds = time.perf_counter() - started
                REQUEST_SECONDS.labels(route, message["status"]).observe(seconds)
                added = [(b"x-request-id", request_id.encode()), *_PROTECTIONS]
                message["headers"] = [*message["headers"], *added]
            await send(message)

        await self._app(scope, receive, stamped)
