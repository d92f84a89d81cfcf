"""`punwright models`."""

import typer
from rich.console import Console
from rich.table import Table

from punwright.cli.options import Only, chosen_services
from punwright.console import say
from punwright.extras import require_extra
from punwright.models.catalog import catalog
from punwright.settings import load_settings
from punwright.topology import roles_of

app = typer.Typer(help="The models and data files.", no_args_is_help=True)


@app.command()
def pull(only: Only = None) -> None:
    """Fetch and convert everything that `up` needs, so that it starts with no network."""
    services = chosen_services(only)
    require_extra(*services)
    from punwright.launcher.redis_server import redis_executable
    from punwright.models.store import ModelStore

    settings = load_settings()
    for role in roles_of(*services):
        ModelStore(settings).pull(role, retry_refused=True)
    if not settings.redis_url:
        redis_executable(settings)
    say(f"Everything is in {settings.cache_dir}.")


@app.command("list")
def list_models() -> None:
    """Show the catalog, and what this machine has fetched."""
    require_extra("queue")
    from punwright.models.store import ModelStore

    settings = load_settings()
    table = Table("Name", "Role", "Source", "Licence", "MB", "Fetched", box=None)
    for entry in catalog(settings):
        fetched = "yes" if ModelStore(settings).find(entry) else "no"
        size = str(entry.download_mb or "")
        table.add_row(entry.name, entry.role, entry.source, entry.licence, size, fetched)
    Console(markup=False).print(table)
