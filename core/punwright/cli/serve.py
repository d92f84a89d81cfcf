"""Commands that run the stack or a part of it."""

import os
import socket
import time
from contextlib import suppress
from typing import Annotated

import typer

from punwright.cli.options import Only, chosen_services, known_service
from punwright.console import say
from punwright.errors import InvalidInput, SetupError
from punwright.extras import require_extra
from punwright.launcher.ports import require_free
from punwright.launcher.supervisor import Supervisor, interrupt_on_termination
from punwright.settings import Settings, load_settings, local_url
from punwright.topology import SERVICES, queues_of

Service = Annotated[str, typer.Argument(help=f"One of {', '.join(SERVICES)}.")]

_JOKE = "I used to be a banker, but I lost interest."
# The first call whose services all run is the one suggested.
_FIRST_CALLS = {
    ("classify", "funniness", "phonetic"): ("analyze", f'"texts": ["{_JOKE}"]'),
    ("classify",): ("classify", f'"texts": ["{_JOKE}"]'),
    ("phonetic",): ("phonetic/sounds-like?word=forward", None),
    ("funniness",): ("funniness", f'"items": [{{"text": "{_JOKE}"}}]'),
    ("filter",): ("filter", f'"pairs": [{{"original": "{_JOKE}", "candidate": "I quit."}}]'),
    ("augment",): ("augment", f'"texts": ["{_JOKE}"], "filters": [], "protect_pun": false'),
}


def up(only: Only = None) -> None:
    """Start Redis, the gateway, the workers and Flower. Ctrl-C stops them all."""
    services = chosen_services(only)
    require_extra("up", *services)
    from punwright.launcher.stack import running_stack

    settings = load_settings()
    interrupt_on_termination()
    with suppress(KeyboardInterrupt), running_stack(settings, services, flower=True) as supervisor:
        typer.echo(_banner(settings, services))
        _supervise(supervisor)


def worker(
    service: Service,
    queue: Annotated[
        str | None, typer.Option(help="Just this queue, for a service that has several.")
    ] = None,
) -> None:
    """Run one service's workers, after fetching its models."""
    queues = {each.name: each for each in queues_of(known_service(service))}
    if queue is not None and queue not in queues:
        raise InvalidInput(f"--queue: the {service} service has {', '.join(queues)}")
    require_extra(service)
    from punwright.launcher.stack import require_redis, worker_part
    from punwright.models.store import ModelStore

    settings = load_settings()
    require_redis(settings)
    chosen = [queues[queue]] if queue else list(queues.values())
    for role in (role for each in chosen for role in each.roles):
        ModelStore(settings).pull(role)

    if len(chosen) == 1:
        from punwright.queue.worker import run_worker

        raise typer.Exit(run_worker(chosen[0]))
    interrupt_on_termination()
    with suppress(KeyboardInterrupt), Supervisor(os.environ) as supervisor:
        for each in chosen:
            supervisor.start(worker_part(each))
        _supervise(supervisor)


def gateway() -> None:
    """Run the REST gateway."""
    require_extra("gateway")
    import uvicorn

    settings = load_settings()
    require_free(settings.gateway_host, settings.gateway_port, "gateway")
    uvicorn.run(
        "punwright_gateway.app:create_app",
        factory=True,
        host=settings.gateway_host,
        port=settings.gateway_port,
        # Query strings hold users' words.
        access_log=False,
        timeout_graceful_shutdown=5,
    )


def flower() -> None:
    """Run Flower, the dashboard of workers and tasks."""
    require_extra("flower")
    from punwright.queue.app import make_app

    settings = load_settings()
    require_free(settings.flower_host, settings.flower_port, "Flower dashboard")
    arguments = [f"--address={settings.flower_host}", f"--port={settings.flower_port}"]
    make_app(settings).start(["--quiet", "flower", *arguments])


def health(service: Service) -> None:
    """Exit with 0 if this host's workers of a service are ready. For container health checks."""
    require_extra("queue")
    from punwright.launcher.stack import require_redis
    from punwright.queue.app import connect
    from punwright.queue.presence import live_workers

    settings = load_settings()
    require_redis(settings)
    host = socket.gethostname()
    ready = {w.queue for w in live_workers(connect(settings)) if w.ready and w.host == host}
    for queue in queues_of(known_service(service)):
        if queue.name not in ready:
            raise SetupError(f"no worker of the {queue.name} queue is ready on this host")


def _supervise(supervisor: Supervisor) -> None:
    try:
        while True:
            supervisor.keep_alive()
            time.sleep(0.2)
    finally:
        # The terminal may be gone.
        with suppress(OSError):
            say("Stopping")


def _banner(settings: Settings, services: list[str]) -> str:
    api = local_url(settings.gateway_host, settings.gateway_port)
    path, body = next(call for needs, call in _FIRST_CALLS.items() if set(needs) <= set(services))
    post = f" -H 'Content-Type: application/json' -d '{{{body}}}'" if body else ""
    return f"""
Punwright is up, with {", ".join(services)}.

  API     {api}
  Docs    {api}/docs
  Flower  {local_url(settings.flower_host, settings.flower_port)}
  Logs    {settings.data_dir / "logs"}

Try it:

  curl '{api}/v1/{path}'{post}

Ctrl-C stops everything."""
