"""The FastAPI application."""

import asyncio
import gc
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib.metadata import version

from fastapi import FastAPI, Security
from fastapi.security import HTTPBearer
from fastapi.staticfiles import StaticFiles
from fastapi_offline import FastAPIOffline

from punwright.schemas.common import Problem
from punwright.settings import load_settings
from punwright_gateway.backend import Backend
from punwright_gateway.guard import Guard
from punwright_gateway.problems import MEDIA_TYPE, handle_errors
from punwright_gateway.routes import jobs, page, phonetic, system, texts
from punwright_gateway.stamping import Stamping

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
        # Collections then skip all that importing made.
        gc.freeze()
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
    # The guard checks the key. This gives /docs a field for it.
    described_key = [Security(HTTPBearer(auto_error=False))] if settings.api_keys else []
    for routes in (texts, phonetic, jobs, system, page):
        app.include_router(routes.router, dependencies=described_key)
    app.mount("/web", StaticFiles(directory=page.FOLDER))
    handle_errors(app)
    app.add_middleware(Guard, settings=settings)
    app.add_middleware(Stamping)
    return app
