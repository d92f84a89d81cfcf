"""A call as a generator: it yields a request or a pause, and is sent what came of it."""

from collections.abc import Callable, Generator, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, TypeVar

import httpx
from pydantic import BaseModel, ValidationError

from punwright.errors import GatewayError, InvalidInput

T = TypeVar("T")
M = TypeVar("M", bound=BaseModel)

# Seconds of waiting that each kind of setback is worth. A first download of a model takes long.
_PATIENCE = {"loading": 3600, "busy": 600, "down": 10, "silent": 1}
_PAUSE_SECONDS = 0.5


@dataclass(frozen=True)
class Exchange:
    method: str
    path: str
    # For httpx's `request`.
    arguments: Mapping[str, Any] = field(default_factory=dict)
    # Given a successful answer block by block, which is then not kept.
    sink: Callable[[bytes], object] | None = None


Steps = Generator[Exchange | float, Any, T]


class Results(list[T]):
    """One result per input, in order. `pandas.DataFrame` takes it as it is."""

    def __init__(self, results: Iterable[T] = ()) -> None:
        super().__init__(results)
        # The names of the models that ran.
        self.models: list[str] = []


def exchange(request: Exchange, *, outage_seconds: float = 0) -> Steps[httpx.Response]:
    """A successful response. 429 and 503 are waited out, as is silence for `outage_seconds`."""
    waited = 0.0
    while True:
        answer: httpx.Response | httpx.TransportError = yield request
        if isinstance(answer, httpx.TransportError):
            error = GatewayError(
                f"{answer.request.url.netloc.decode()} does not answer ({answer})", 503
            )
            # Part of a download may have been written already.
            may_repeat = request.sink is None or isinstance(answer, httpx.ConnectError)
            setback, pause = "silent" if may_repeat else "", _PAUSE_SECONDS
        elif answer.is_success:
            return answer
        else:
            problem = _problem(answer)
            error = GatewayError(problem["detail"], answer.status_code)
            setback = {429: "busy", 503: "down"}.get(answer.status_code, "")
            setback = "loading" if problem.get("loading") else setback
            asked = answer.headers.get("retry-after", "")
            pause = max(int(asked) if asked.isdigit() else 1, _PAUSE_SECONDS)
        if not setback or waited >= max(_PATIENCE[setback], outage_seconds):
            raise error
        waited += pause
        yield pause


def fetch(kind: type[M], request: Exchange, *, outage_seconds: float = 0) -> Steps[M]:
    response = yield from exchange(request, outage_seconds=outage_seconds)
    try:
        return kind.model_validate_json(response.content)
    except ValidationError:
        raise GatewayError(
            f"{response.url} did not answer as a Punwright gateway does", 502
        ) from None


def checked(kind: type[M], **fields: Any) -> M:
    """A request, in which None leaves a field to the gateway's default."""
    try:
        return kind.model_validate({name: v for name, v in fields.items() if v is not None})
    except ValidationError as error:
        faults = (
            f"{'.'.join(map(str, e['loc']))}: {e['msg']}".removeprefix(": ").replace(
                "Value error, ", ""
            )
            for e in error.errors()[:5]
        )
        raise InvalidInput("; ".join(faults)) from None


def _problem(response: httpx.Response) -> dict[str, Any]:
    if response.headers.get("content-type") == "application/problem+json":
        return dict(response.json())
    return {"detail": f"{response.url} answered {response.status_code} {response.reason_phrase}"}
