"""Commands that run the stack or a part of it."""

from typing import Annotated

import typer

from punwright.cli.options import Only, chosen_services, known_service

Service = Annotated[str, typer.Argument(help="classify, funniness, phonetic, augment or filter.")]


def up(only: Only = None) -> None:
    """Start Redis, the gateway, the workers and Flower. Ctrl-C stops them all."""
    from punwright.launcher import commands

    commands.up(chosen_services(only))


def worker(
    service: Service,
    queue: Annotated[
        str | None, typer.Option(help="Just this queue, for a service that has several.")
    ] = None,
) -> None:
    """Run one service's workers, after fetching its models."""
    from punwright.launcher import commands

    raise typer.Exit(commands.worker(known_service(service), queue))


def gateway() -> None:
    """Run the REST gateway."""
    from punwright.launcher import commands

    commands.gateway()


def flower() -> None:
    """Run Flower, the dashboard of workers and tasks."""
    from punwright.launcher import commands

    commands.flower()


def health(service: Service) -> None:
    """Exit with 0 if this host's workers of a service are ready. For container health checks."""
    from punwright.launcher import commands

    commands.health(known_service(service))
