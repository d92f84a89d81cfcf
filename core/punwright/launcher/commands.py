"""Running the stack, or one part of it, until it is stopped."""

import os
import socket
from contextlib import suppress

from punwright.console import say
from punwright.errors import InvalidInput, SetupError
from punwright.extras import require_extra
from punwright.launcher.ports import require_free
from punwright.launcher.supervisor import Supervisor, interrupt_on_termination
from punwright.settings import Settings, load_settings, local_url, require_key_beyond_loopback
from punwright.topology import queues_of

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


def up(services: list[str]) -> None:
    require_extra("up", *services)
    from punwright.launcher.stack import running_stack

    settings = load_settings()
    interrupt_on_termination()
    with suppress(KeyboardInterrupt), running_stack(settings, services, flower=True) as supervisor:
        print(_banner(settings, services), flush=True)
        _supervise(supervisor)


def worker(service: str, queue: str | None) -> int:
    queues = {each.name: each for each in queues_of(service, on_request=True)}
    if queue is not None and queue not in queues:
        raise InvalidInput(f"--queue: the {service} service has {', '.join(queues)}")
    require_extra(service)
    from punwright.models.store import ModelStore
    from punwright.queue.connection import connect, require_redis

    settings = load_settings()
    require_redis(settings)
    chosen = [queues[queue]] if queue else list(queues.values())
    store = ModelStore(settings)
    for role in (role for each in chosen if not each.on_request for role in each.roles):
        store.pull(role)

    if len(chosen) == 1:
        if chosen[0].on_request:
            from punwright.queue.standby import fetch_when_wanted

            fetch_when_wanted(chosen[0], store, connect(settings))
        from punwright.queue.worker import run_worker

        return run_worker(chosen[0])
    from punwright.launcher.stack import worker_part

    interrupt_on_termination()
    with suppress(KeyboardInterrupt), Supervisor(os.environ) as supervisor:
        for each in chosen:
            supervisor.start(worker_part(each))
        _supervise(supervisor)
    return 0


def gateway() -> None:
    require_extra("gateway")
    import uvicorn

    settings = load_settings()
    require_key_beyond_loopback(settings)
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
    require_extra("flower")
    from punwright.queue.app import make_app

    settings = load_settings()
    require_free(settings.flower_host, settings.flower_port, "Flower dashboard")
    arguments = [f"--address={settings.flower_host}", f"--port={settings.flower_port}"]
    # Not an argument, which every process list would show.
    os.environ["FLOWER_BASIC_AUTH"] = settings.flower_login
    if not settings.flower_password:
        say(f"The user is punwright, and the password is in {settings.data_dir}/flower-password")
    make_app(settings).start(["--quiet", "flower", *arguments])


def health(service: str) -> None:
    require_extra("queue")
    from punwright.queue.connection import connect, require_redis
    from punwright.queue.presence import live_workers

    settings = load_settings()
    require_redis(settings)
    host = socket.gethostname()
    ready = {w.queue for w in live_workers(connect(settings)) if w.ready and w.host == host}
    for queue in queues_of(service):
        if queue.name not in ready:
            raise SetupError(f"no worker of the {queue.name} queue is ready on this host")


def _supervise(supervisor: Supervisor) -> None:
    try:
        supervisor.keep_alive()
    finally:
        # The terminal may be gone.
        with suppress(OSError):
            say("Stopping")


def _banner(settings: Settings, services: list[str]) -> str:
    api = local_url(settings.gateway_host, settings.gateway_port)
    path, body = next(call for needs, call in _FIRST_CALLS.items() if set(needs) <= set(services))
    post = f" -H 'Content-Type: application/json' -d '{{{body}}}'" if body else ""
    key = ' -H "Authorization: Bearer $PUNWRIGHT_API_KEY"' if settings.api_keys else ""
    password = (
        "the password is PUNWRIGHT_FLOWER_PASSWORD"
        if settings.flower_password
        else f"the password is in {settings.data_dir / 'flower-password'}"
    )
    flower = local_url(settings.flower_host, settings.flower_port)
    return f"""
Punwright is up, with {", ".join(services)}.

  Page    {api}
  Docs    {api}/docs
  Flower  {flower}  (user punwright; {password})
  Logs    {settings.data_dir / "logs"}

Try it:

  curl '{api}/v1/{path}'{key}{post}

Ctrl-C stops everything."""
