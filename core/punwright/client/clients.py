"""The two clients, which differ only in how they take a step."""

import asyncio
import inspect
import time
from collections.abc import Callable, Coroutine
from contextlib import closing
from functools import wraps
from typing import Any, Concatenate, ParamSpec, Self, TypeVar

import httpx

from punwright.client import jobs as batch
from punwright.client import phonetic, texts
from punwright.client.steps import Exchange, Steps
from punwright.settings import is_loopback, load_settings

P = ParamSpec("P")
T = TypeVar("T")


def _connection(url: str | None, api_key: str | None, timeout: float | None) -> dict[str, Any]:
    settings = load_settings()
    base_url = httpx.URL(url or settings.base_url)
    is_local, own = is_loopback(base_url.host), httpx.URL(settings.base_url)
    # The key in the environment is for the gateway in the environment, and no one else's.
    is_own = is_local or (base_url.scheme, base_url.netloc) == (own.scheme, own.netloc)
    key = api_key or next(iter(settings.api_keys if is_own else ()), None)
    return {
        "base_url": base_url,
        "headers": {"Authorization": f"Bearer {key}"} if key else {},
        "timeout": httpx.Timeout(timeout, connect=5),
        # A proxy from the environment cannot reach this machine, and must not see the texts.
        "trust_env": not is_local,
    }


def _as_method(call: Callable[..., Any], method: Any) -> Any:
    """So that `help` shows the call's own parameters."""
    own = inspect.Parameter("self", inspect.Parameter.POSITIONAL_OR_KEYWORD)
    method.__signature__ = inspect.Signature([own, *inspect.signature(call).parameters.values()])
    return wraps(call, updated=())(method)


def _blocking(call: Callable[P, Steps[T]]) -> Callable[Concatenate["Client", P], T]:
    def method(self: "Client", /, *args: P.args, **kwargs: P.kwargs) -> T:
        with closing(call(*args, **kwargs)) as steps:
            outcome = None
            while True:
                try:
                    step = steps.send(outcome)
                except StopIteration as end:
                    return end.value  # type: ignore[no-any-return]
                outcome = self._take(step)

    return _as_method(call, method)  # type: ignore[no-any-return]


def _awaitable(
    call: Callable[P, Steps[T]],
) -> Callable[Concatenate["AsyncClient", P], Coroutine[Any, Any, T]]:
    async def method(self: "AsyncClient", /, *args: P.args, **kwargs: P.kwargs) -> T:
        with closing(call(*args, **kwargs)) as steps:
            outcome = None
            while True:
                try:
                    step = steps.send(outcome)
                except StopIteration as end:
                    return end.value  # type: ignore[no-any-return]
                outcome = await self._take(step)

    return _as_method(call, method)  # type: ignore[no-any-return]


class Client:
    """The URL and the key default to PUNWRIGHT_GATEWAY_URL and PUNWRIGHT_API_KEY."""

    def __init__(
        self, url: str | None = None, api_key: str | None = None, timeout: float | None = None
    ) -> None:
        self._http = httpx.Client(**_connection(url, api_key, timeout))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._http.close()

    def _take(self, step: Exchange | float) -> Any:
        if not isinstance(step, Exchange):
            return time.sleep(step)
        try:
            with self._http.stream(step.method, step.path, **step.arguments) as response:
                if step.sink and response.is_success:
                    for block in response.iter_bytes():
                        step.sink(block)
                else:
                    response.read()
                return response
        except httpx.TransportError as error:
            return error

    classify = _blocking(texts.classify)
    analyze = _blocking(texts.analyze)
    funniness = _blocking(texts.funniness)
    rank = _blocking(texts.rank)
    augment = _blocking(texts.augment)
    filter = _blocking(texts.filter_pairs)
    suggest = _blocking(texts.suggest)
    related = _blocking(phonetic.related)
    sounds_like = _blocking(phonetic.sounds_like)
    similarity = _blocking(phonetic.similarity)
    pairs = _blocking(phonetic.pairs)
    domains = _blocking(phonetic.domains)
    search = _blocking(phonetic.search)
    submit = _blocking(batch.submit)
    job = _blocking(batch.job)
    jobs = _blocking(batch.jobs)
    wait = _blocking(batch.wait)
    results = _blocking(batch.results)
    download = _blocking(batch.download)
    run = _blocking(batch.run)
    cancel = _blocking(batch.cancel)
    retry = _blocking(batch.retry)
    delete = _blocking(batch.delete)
    models = _blocking(batch.models)
    is_up = _blocking(batch.is_up)


class AsyncClient:
    """`Client`, with every call awaitable."""

    def __init__(
        self, url: str | None = None, api_key: str | None = None, timeout: float | None = None
    ) -> None:
        self._http = httpx.AsyncClient(**_connection(url, api_key, timeout))

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    async def close(self) -> None:
        await self._http.aclose()

    async def _take(self, step: Exchange | float) -> Any:
        if not isinstance(step, Exchange):
            return await asyncio.sleep(step)
        try:
            async with self._http.stream(step.method, step.path, **step.arguments) as response:
                if step.sink and response.is_success:
                    async for block in response.aiter_bytes():
                        step.sink(block)
                else:
                    await response.aread()
                return response
        except httpx.TransportError as error:
            return error

    classify = _awaitable(texts.classify)
    analyze = _awaitable(texts.analyze)
    funniness = _awaitable(texts.funniness)
    rank = _awaitable(texts.rank)
    augment = _awaitable(texts.augment)
    filter = _awaitable(texts.filter_pairs)
    suggest = _awaitable(texts.suggest)
    related = _awaitable(phonetic.related)
    sounds_like = _awaitable(phonetic.sounds_like)
    similarity = _awaitable(phonetic.similarity)
    pairs = _awaitable(phonetic.pairs)
    domains = _awaitable(phonetic.domains)
    search = _awaitable(phonetic.search)
    submit = _awaitable(batch.submit)
    job = _awaitable(batch.job)
    jobs = _awaitable(batch.jobs)
    wait = _awaitable(batch.wait)
    results = _awaitable(batch.results)
    download = _awaitable(batch.download)
    run = _awaitable(batch.run)
    cancel = _awaitable(batch.cancel)
    retry = _awaitable(batch.retry)
    delete = _awaitable(batch.delete)
    models = _awaitable(batch.models)
    is_up = _awaitable(batch.is_up)
