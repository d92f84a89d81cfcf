"""Refusing a request before its body is read: too large, or sent by another site's page."""

from collections.abc import Collection
from ipaddress import ip_address

from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from punwright.limits import MAX_BODY_BYTES, MAX_UPLOAD_BYTES
from punwright_gateway.problems import render


class Guard:
    def __init__(self, app: ASGIApp, names: Collection[str]) -> None:
        self._app = app
        self._names = {"localhost", *(name.lower() for name in names)}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        headers = Headers(scope=scope)
        limit = MAX_UPLOAD_BYTES if scope["path"] == "/v1/jobs" else MAX_BODY_BYTES
        too_large = HTTPException(413, f"body: the limit is {limit // 2**20} MiB")
        if reason := self._foreign(headers):
            return await render(HTTPException(403, reason))(scope, receive, send)
        if int(headers.get("content-length", 0)) > limit:
            return await render(too_large)(scope, receive, send)

        received = 0

        async def counting() -> Message:
            nonlocal received
            message = await receive()
            received += len(message.get("body", b""))
            if received > limit:
                raise too_large
            return message

        await self._app(scope, counting, send)

    def _foreign(self, headers: Headers) -> str | None:
        host = headers.get("host", "localhost").lower()
        name = host[1:].partition("]")[0] if host.startswith("[") else host.partition(":")[0]
        # A page can point its own host name at this machine, but not an address.
        if name not in self._names and not _is_address(name):
            return (
                f"Host: add {name!r} to PUNWRIGHT_GATEWAY_NAMES to reach the gateway by that name"
            )
        origin = headers.get("origin")
        if origin is not None and origin.lower().partition("://")[2] != host:
            return "Origin: pages of other sites may not call the gateway"
        return None


def _is_address(name: str) -> bool:
    try:
        ip_address(name)
    except ValueError:
        return False
    return True
