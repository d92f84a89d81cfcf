"""The FastAPI application."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib.metadata import version

from fastapi import FastAPI
from fastapi_offline import FastAPIOffline

from punwright.schemas.common import Problem
from punwright.settings import load_settings
from punwright_gateway.backend import Backend
from punwright_gateway.guard import Guard
from punwright_gateway.metrics import Timing
from punwright_gateway.problems import MEDIA_TYPE, handle_errors
from punwright_gateway.routes import jobs, phonetic, system, texts

_DESCRIPTION = """\
Detect, locate, explain, score, find and augment English wordplay.

`results` has one entry per input, in order. An unusable item gets an `error` in its slot, and the
others go on. Offsets count Unicode code points in the text as sent.
"""


def create_app() -> FastAPI:
    settings = load_settings()

    @asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[dict[str, Backend]]:
        backend = Backend(settings)
        listener = asyncio.create_task(backend.broker.listen())
        yield {"backend": backend}
        listener.cancel()

    failure = {
        "description": "The request failed.",
        "content": {MEDIA_TYPE: {"schema": Problem.model_json_schema()}},
    }
    # This variant serves the scripts of /docs itself, so the page works with no network.
    app = FastAPIOffline(
        title="Punwright",
        version=version("punwright"),
        description=_DESCRIPTION,
        lifespan=lifespan,
        redoc_url=None,
        responses={"4XX": failure, "5XX": failure},
        swagger_ui_parameters={"tryItOutEnabled": True},
    )
    for routes in (texts, phonetic, jobs, system):
        app.include_router(routes.router)
    handle_errors(app)
    app.add_middleware(Guard, names=[settings.gateway_host, *settings.gateway_names])
    app.add_middleware(Timing)
    return app
