"""Health, metrics and the model catalog."""

from collections import Counter
from contextlib import suppress

from fastapi import APIRouter, Response
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from redis import RedisError

from punwright.errors import Unavailable
from punwright.models.catalog import catalog
from punwright.queue.presence import backlog, choose_models, live_workers
from punwright.schemas.system import ModelInfo, ModelList, Readiness
from punwright.topology import QUEUES, SERVICES
from punwright_gateway import metrics
from punwright_gateway.backend import UsesBackend

router = APIRouter(tags=["system"])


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
def read_metrics(backend: UsesBackend) -> Response:
    """Metrics for Prometheus."""
    # The gateway's own figures matter most when Redis is away.
    with suppress(RedisError):
        ready = Counter(worker.queue for worker in live_workers(backend.redis) if worker.ready)
        metrics.ACTIVE_JOBS.set(len(backend.jobs.store.active()))
        for queue in QUEUES:
            metrics.QUEUE_DEPTH.labels(queue).set(backlog(backend.redis, queue))
            metrics.WAITING_ITEMS.labels(queue).set(backend.batcher.waiting[queue])
            metrics.READY_WORKERS.labels(queue).set(ready[queue])
    return Response(generate_latest(), media_type=CONTENT_TYPE_LATEST)


@router.get("/v1/models")
async def models(backend: UsesBackend) -> ModelList:
    """The catalog, and which of its models the workers hold."""
    workers = await backend.roster.workers()
    loaded = {pin.name: pin for worker in workers for pin in worker.models}
    defaults = {pin.name for w in workers for pin in choose_models(w.models, None, None).values()}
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
