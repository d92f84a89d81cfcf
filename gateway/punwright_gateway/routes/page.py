"""The web page."""

from pathlib import Path

from fastapi import APIRouter, Request, Response
from fastapi.responses import FileResponse, RedirectResponse

from punwright.settings import local_url
from punwright_gateway.backend import UsesBackend

FOLDER = Path(__file__).parent.parent / "web"
_ONLY_OUR_OWN = "default-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"

router = APIRouter(include_in_schema=False)


@router.get("/")
async def home() -> Response:
    headers = {"Content-Security-Policy": _ONLY_OUR_OWN, "Cache-Control": "no-cache"}
    return FileResponse(FOLDER / "index.html", headers=headers)


@router.get("/flower")
async def flower(request: Request, backend: UsesBackend) -> Response:
    """Flower runs on the gateway's host unless the settings say otherwise."""
    settings = backend.settings
    beside = local_url(request.url.hostname or settings.flower_host, settings.flower_port)
    return RedirectResponse(settings.flower_url or beside)
