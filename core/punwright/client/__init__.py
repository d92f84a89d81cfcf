"""The Python client. Each call is written once, as steps that either kind of client can take."""

from punwright.client.clients import AsyncClient, Client
from punwright.client.steps import Results

__all__ = ["AsyncClient", "Client", "Results"]
