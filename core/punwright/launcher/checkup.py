"""What `punwright doctor` looks at. A `fault` stops something from working; a `note` may not."""

import os
import shutil
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Literal

from punwright.client import Client
from punwright.errors import PunwrightError, SetupError
from punwright.extras import require_extra
from punwright.settings import Settings, require_key_beyond_loopback
from punwright.topology import SERVICES, queues_of, roles_of

Finding = tuple[Literal["ok", "note", "fault"], str, str]

_GIGABYTE = 10**9
_LEAST_DISK, _LEAST_MEMORY = 8 * _GIGABYTE, 6 * _GIGABYTE


def check_up(settings: Settings) -> Iterator[Finding]:
    yield from _machine(settings)
    with Client() as client:
        is_up = client.is_up()
        yield from _gateway(settings, client, is_up)
    try:
        require_extra("queue")
    except SetupError:
        yield "note", "install", "only the client is installed, so nothing else is checked"
        return
    yield from _models(settings)
    if settings.redis_url or (is_up and not settings.gateway_url):
        yield from _redis(settings)


def _machine(settings: Settings) -> Iterator[Finding]:
    memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
    size = f"{os.cpu_count()} cores, {memory / _GIGABYTE:.0f} GB"
    if memory < _LEAST_MEMORY:
        yield "note", "machine", f"{size}: little for the whole stack; try `up --only`"
    else:
        yield "ok", "machine", size
    for name, folder in (("cache", settings.cache_dir), ("data", settings.data_dir)):
        nearest = next(path for path in (folder, *folder.parents) if Path(path).exists())
        free = shutil.disk_usage(nearest).free
        if not (nearest.is_dir() and os.access(nearest, os.W_OK)):
            yield "fault", name, f"{folder} cannot be written; set PUNWRIGHT_{name.upper()}_DIR"
        else:
            yield (
                "ok" if free > _LEAST_DISK else "note",
                name,
                f"{folder}, {free / _GIGABYTE:.0f} GB free",
            )


def _gateway(settings: Settings, client: Client, is_up: bool) -> Iterator[Finding]:
    try:
        require_key_beyond_loopback(settings)
        if is_up:
            client.models()
            yield "ok", "gateway", f"{settings.base_url} answers"
        elif settings.gateway_url:
            yield (
                "fault",
                "gateway",
                f"none answers at {settings.base_url}; check PUNWRIGHT_GATEWAY_URL",
            )
        else:
            from punwright.launcher.ports import require_free

            require_free(settings.gateway_host, settings.gateway_port, "gateway")
            yield "note", "gateway", "it is not running here; `punwright up` starts it"
    except PunwrightError as error:
        yield "fault", "gateway", str(error)


def _models(settings: Settings) -> Iterator[Finding]:
    from punwright.models.store import ModelStore

    store = ModelStore(settings)
    for service in SERVICES:
        try:
            require_extra(service)
            names = dict.fromkeys(m.name for role in roles_of(service) for m in store.served(role))
            yield "ok", service, ", ".join(names)
        except SetupError as error:
            yield "note", service, str(error)


def _redis(settings: Settings) -> Iterator[Finding]:
    from punwright.jobs.room import free_bytes, keeps_a_file
    from punwright.jobs.store import JobStore
    from punwright.queue.connection import connect, require_redis
    from punwright.queue.presence import backlog, live_workers

    try:
        require_redis(settings)
    except SetupError as error:
        yield "fault", "redis", str(error)
        return
    store = JobStore(redis := connect(settings))
    info = store.redis.info()
    yield (
        "ok",
        "redis",
        f"version {info['redis_version']}, {free_bytes(store) / _GIGABYTE:.1f} GB to spare",
    )
    if not keeps_a_file(store):
        yield "fault", "redis", "it keeps no file, so a restart loses jobs; set `appendonly yes`"
    if info.get("maxmemory_policy", "noeviction") != "noeviction":
        yield "fault", "redis", "it may evict jobs; set `maxmemory-policy noeviction`"
    workers = live_workers(redis)
    ready = Counter(worker.queue for worker in workers if worker.ready)
    for queue in queues_of(*SERVICES):
        state = (
            f"{queue.name}: {ready[queue.name]} ready, {backlog(redis, queue.name)} tasks waiting"
        )
        if len({w.models[0] for w in workers if w.queue == queue.name and w.ready}) > 1:
            yield "fault", "workers", f"{state}; they hold different models, so work will fail"
        elif ready[queue.name]:
            yield "ok", "workers", state
        else:
            yield "note", "workers", f"{state}; `punwright worker {queue.service}` starts one"
