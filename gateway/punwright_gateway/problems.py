"""Every failure as `application/problem+json`."""

import json
from collections.abc import Iterable, Mapping
from http import HTTPStatus
from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from redis import RedisError
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from punwright.errors import Busy, PunwrightError, Unauthorized, Unavailable
from punwright.schemas.common import Problem

MEDIA_TYPE = "application/problem+json"
_RETRY_SECONDS = "2"
_FIELDS_NAMED = 5


def problem(
    status: int, detail: str, headers: Mapping[str, str] | None = None, **extra: Any
) -> Response:
    body = Problem(title=HTTPStatus(status).phrase, status=status, detail=detail, **extra)
    return Response(json.dumps(body.model_dump(exclude_none=True)), status, headers, MEDIA_TYPE)


def render(error: Exception) -> Response:
    match error:
        case Unavailable():
            headers = {"Retry-After": _RETRY_SECONDS}
            return problem(503, str(error), headers, service=error.service, loading=error.loading)
        case Busy():
            return problem(429, str(error), {"Retry-After": str(error.retry_after)})
        case Unauthorized():
            return problem(401, str(error), {"WWW-Authenticate": "Bearer"})
        case ClientDisconnect():
            return problem(408, "the caller has gone")
        case HTTPException() if isinstance(error.__cause__, RecursionError):
            return problem(413, "body: its JSON is nested too deeply")
        case PunwrightError():
            return problem(error.status, str(error))
        case RequestValidationError():
            return problem(422, describe_fields(error.errors()))
        case HTTPException():
            return problem(error.status_code, error.detail, error.headers)
        case RedisError():
            return render(Unavailable(f"Redis is not available ({type(error).__name__})", "redis"))
    return problem(500, "the gateway failed; its log has the details")


def describe_fields(errors: Iterable[Mapping[str, Any]], inside: str = "") -> str:
    """Each fault after the name of its field, as in `items[2].edit: Field required`."""
    faults = []
    for error in list(errors)[:_FIELDS_NAMED]:
        place, message = [inside, *error["loc"]] if inside else error["loc"][1:], error["msg"]
        if error["type"] == "json_invalid":
            place, message = [inside or "body"], f"not valid JSON ({error['ctx']['error']})"
        elif isinstance(error.get("input"), bytes):
            message = "send JSON, with the header `Content-Type: application/json`"
        path = "".join(f"[{part}]" if isinstance(part, int) else f".{part[:60]}" for part in place)
        if not path and message.startswith("Value error, "):
            # A rule about several fields names them itself.
            faults.append(message.removeprefix("Value error, "))
            continue
        faults.append(
            f"{path.removeprefix('.') or 'body'}: {message.removeprefix('Value error, ')}"
        )
    return "; ".join(faults)


def handle_errors(app: FastAPI) -> None:
    async def handler(request: Request, error: Exception) -> Response:
        return render(error)

    expected = (PunwrightError, RequestValidationError, HTTPException, ClientDisconnect)
    for kind in (*expected, RedisError, Exception):
        app.add_exception_handler(kind, handler)
