"""`punwright models`."""

import typer

from punwright.cli.options import Json, Only, chosen_services
from punwright.extras import require_extra

app = typer.Typer(help="The models and data files.", no_args_is_help=True)

_COLUMNS = ("name", "role", "source", "licence", "download_mb", "fetched")


@app.command()
def pull(only: Only = None) -> None:
    """Fetch and convert everything that `up` needs, so that it starts with no network."""
    services = chosen_services(only)
    require_extra(*services)
    from punwright.console import say
    from punwright.launcher.redis_server import redis_executable
    from punwright.models.store import ModelStore
    from punwright.settings import load_settings
    from punwright.topology import roles_of

    settings = load_settings()
    for role in roles_of(*services):
        ModelStore(settings).pull(role, retry_refused=True)
    if not settings.redis_url:
        redis_executable(settings)
    say(f"Everything is in {settings.cache_dir}.")


@app.command("list")
def list_models(json: Json = False) -> None:
    """Show the catalog, and what this machine has fetched."""
    require_extra("queue")
    from punwright.cli.output import show
    from punwright.models.catalog import catalog
    from punwright.models.store import ModelStore
    from punwright.settings import load_settings

    store = ModelStore(load_settings())
    rows = [
        {name: getattr(entry, name) for name in _COLUMNS[:-1]}
        | {"fetched": bool(store.find(entry))}
        for entry in catalog(store.settings)
    ]
    show(rows, {name: name.capitalize() for name in _COLUMNS} | {"download_mb": "MB"}, json)
