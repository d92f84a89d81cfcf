"""Refusing a request before its body is read: no key, too large, or sent by another site's page."""

import hashlib
from hmac import compare_digest
from ipaddress import ip_address

from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from punwright.errors import Unauthorized
from punwright.limits import MAX_BODY_BYTES, MAX_UPLOAD_BYTES
from punwright.settings import Settings, is_loopback
from punwright_gateway.problems import render

_UPLOAD_PATHS = ("/v1/jobs", "/v1/jobs/preview")
# The page, the API's description and the health checks say nothing about anyone's data.
_PRIVATE_PATHS = ("/v1", "/metrics")


class Guard:
    def __init__(self, app: ASGIApp, settings: Settings) -> None:
        self._app = app
        self._names = {"localhost", *(name.lower() for name in settings.gateway_names)}
        self._key_digests = list(map(_digest, settings.api_keys))

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        headers, path = Headers(scope=scope), scope["path"].removeprefix(scope.get("root_path", ""))
        limit = MAX_UPLOAD_BYTES if path in _UPLOAD_PATHS else MAX_BODY_BYTES
        too_large = HTTPException(413, f"body: the limit is {limit // 2**20} MiB")
        try:
            is_private = path.startswith(_PRIVATE_PATHS)
            if not self._key_digests:
                self._require_local(scope, headers, is_private)
            scope["state"]["owner"] = self._owner(headers) if is_private else ""
            if int(headers.get("content-length", 0)) > limit:
                raise too_large
        except (HTTPException, Unauthorized) as refusal:
            return await render(refusal)(scope, receive, send)

        received = 0

        async def counting() -> Message:
            nonlocal received
            message = await receive()
            received += len(message.get("body", b""))
            if received > limit:
                raise too_large
            return message

        await self._app(scope, counting, send)

    def _owner(self, headers: Headers) -> str:
        if not self._key_digests:
            return ""
        scheme, _, token = headers.get("authorization", "").partition(" ")
        key = token.strip() if scheme.lower() == "bearer" else headers.get("x-api-key")
        if not key:
            raise Unauthorized("this gateway needs an API key: send `Authorization: Bearer KEY`")
        digest = _digest(key)
        if not any(compare_digest(digest, known) for known in self._key_digests):
            raise Unauthorized("the API key is not one of this gateway's")
        return digest

    def _require_local(self, scope: Scope, headers: Headers, is_private: bool) -> None:
        """With a key none of this matters, since another site's page cannot know the key."""
        address, port = scope.get("server") or ("localhost", None)
        if port is not None and not is_loopback(address):
            raise HTTPException(403, "beyond loopback, the gateway needs PUNWRIGHT_API_KEY set")
        host = headers.get("host", "localhost").lower()
        name = host[1:].partition("]")[0] if host.startswith("[") else host.partition(":")[0]
        # A page can point its own host name at this machine, but not an address.
        if name not in self._names and not _is_address(name):
            advice = f"add {name!r} to PUNWRIGHT_GATEWAY_NAMES to reach the gateway by that name"
            raise HTTPException(403, f"Host: {advice}")
        origin = headers.get("origin")
        # An image or a link sends no origin, but the browser still says where it came from.
        is_embedded = is_private and headers.get("sec-fetch-site") in ("cross-site", "same-site")
        if is_embedded or (origin is not None and origin.lower().partition("://")[2] != host):
            raise HTTPException(403, "Origin: pages of other sites may not call the gateway")


def _digest(key: str) -> str:
    return hashlib.sha256(key.encode()).hexdigest()


def _is_address(name: str) -> bool:
    try:
        ip_address(name)
    except ValueError:
        return False
    return True
