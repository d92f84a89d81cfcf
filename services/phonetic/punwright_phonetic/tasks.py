from collections.abc import Callable
from typing import Any, TypeVar

from pydantic import BaseModel

from punwright import topology
from punwright.handlers import Handler, Handlers, Loaders, Result
from punwright.models.store import ModelStore
from punwright.schemas import phonetic as schemas
from punwright_phonetic.service import PhoneticService

Query = TypeVar("Query", bound=BaseModel)


def _each(kind: type[Query], answer: Callable[[Query], Result]) -> Handler:
    def run(queries: list[dict[str, Any]]) -> list[Result]:
        return [answer(kind.model_validate(query)) for query in queries]

    return run


def _load(store: ModelStore) -> Handlers:
    service = PhoneticService(store)
    return {
        topology.RELATED: _each(schemas.RelatedQuery, service.related),
        topology.SOUNDS_LIKE: _each(schemas.SoundsLikeQuery, service.sounds_like),
        topology.SIMILARITY: _each(schemas.SimilarityQuery, service.similarity),
        topology.PAIRS: _each(schemas.PairsQuery, service.pairs),
        topology.DOMAINS: _each(schemas.DomainsQuery, service.domains),
        topology.SEARCH: _each(schemas.SearchQuery, service.search),
        topology.ECHOES: service.echoes,
        topology.SWAPS: lambda queries: [service.swapper.swaps(**query) for query in queries],
        topology.TARGETS: service.targets,
    }


LOADERS: Loaders = {topology.PHONETIC_QUEUE: _load}
