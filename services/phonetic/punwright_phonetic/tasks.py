from collections.abc import Callable
from typing import Any

from punwright import topology
from punwright.handlers import Handler, Handlers, Loaders, Result
from punwright.models.store import ModelStore
from punwright_phonetic.service import PhoneticService


def _each(answer: Callable[..., Result]) -> Handler:
    def run(queries: list[dict[str, Any]]) -> list[Result]:
        return [answer(**query) for query in queries]

    return run


def _load(store: ModelStore) -> Handlers:
    service = PhoneticService(store)
    return {
        topology.RELATED: _each(service.related),
        topology.SOUNDS_LIKE: _each(service.sounds_like),
        topology.SIMILARITY: _each(service.similarity),
        topology.PAIRS: _each(service.pairs),
        topology.ECHOES: service.echoes,
    }


LOADERS: Loaders = {topology.PHONETIC_QUEUE: _load}
