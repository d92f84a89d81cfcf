"""Punwright: English wordplay as a service. `Client` and `AsyncClient` call a running gateway."""

from typing import TYPE_CHECKING, Any

from punwright.errors import GatewayError, InvalidInput, PunwrightError

if TYPE_CHECKING:
    from punwright.client import AsyncClient, Client

__all__ = ["AsyncClient", "Client", "GatewayError", "InvalidInput", "PunwrightError"]


def __getattr__(name: str) -> Any:
    """Every command imports this package, and most need no client."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from punwright import client

    return getattr(client, name)
