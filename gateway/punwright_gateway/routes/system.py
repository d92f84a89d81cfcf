"""Health, metrics and the model catalog."""

from fastapi import APIRouter, Response
from fastapi.responses import RedirectResponse
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest

from punwright.errors import Unavailable
from punwright.models.catalog import catalog
from punwright.schemas.system import ModelInfo, ModelList, Readiness
from punwright.topology import SERVICES
from punwright_gateway.backend import UsesBackend

router = APIRouter(tags=["system"])


@router.get("/", include_in_schema=False)
async def home() -> Response:
    return RedirectResponse("docs")


@router.get("/healthz")
async def health() -> dict[str, str]:
    """200 while the gateway itself runs."""
    return {"status": "ok", "name": "punwright"}


@router.get("/readyz")
async def readiness(backend: UsesBackend) -> Readiness:
    """200 once every service has a worker with its models loaded."""
    states = {service: await backend.roster.state(service) for service in SERVICES}
    if waiting := {service: state for service, state in states.items() if state != "ready"}:
        raise Unavailable(
            "; ".join(f"the {service} service is {state}" for service, state in waiting.items()),
            ",".join(waiting),
            loading="down" not in waiting.values(),
        )
    return Readiness(services=states)


@router.get("/metrics", response_class=Response)
async def metrics() -> Response:
    """Metrics for Prometheus."""
    return Response(generate_latest(), media_type=CONTENT_TYPE_LATEST)


@router.get("/v1/models")
async def models(backend: UsesBackend) -> ModelList:
    """The catalog, and which of its models the workers hold."""
    workers = await backend.roster.workers()
    loaded = {pin.name: pin for worker in workers for pin in worker.models}
    defaults = {
        name for w in workers for name in {p.role: p.name for p in reversed(w.models)}.values()
    }
    entries = {entry.name: entry for entry in catalog(backend.settings)}
    results = []
    # A worker on another host may hold a model that only its own settings name.
    for name in entries | loaded:
        entry, pin = entries.get(name), loaded.get(name)
        results.append(
            ModelInfo(
                name=name,
                role=entry.role if entry else loaded[name].role,
                source=entry.source if entry else "a worker's settings",
                licence=entry.licence if entry else "unknown",
                download_mb=entry.download_mb if entry else None,
                digest=pin.digest if pin else None,
                loaded=pin is not None,
                default=name in defaults,
            )
        )
    return ModelList(results=results)
