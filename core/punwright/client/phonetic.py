"""The calls about how words sound. `more` takes the query's other fields, such as `syllables`."""

from typing import Any

from pydantic import BaseModel

from punwright.client.steps import Exchange, M, Steps, checked, fetch
from punwright.schemas import phonetic as schemas
from punwright.schemas.phonetic import Domain, MethodName, Pair, ScoredWord, SimilarityResponse


def related(category: str, *, limit: int | None = None, **more: Any) -> Steps[list[ScoredWord]]:
    """List the members of a category."""
    query = checked(schemas.RelatedQuery, category=category, limit=limit, **more)
    return (yield from _ask("related", query, schemas.WordsResponse)).results


def sounds_like(
    word: str, *, limit: int | None = None, method: MethodName | None = None, **more: Any
) -> Steps[list[ScoredWord]]:
    """List the words that sound most like a word or phrase."""
    query = checked(schemas.SoundsLikeQuery, word=word, limit=limit, method=method, **more)
    return (yield from _ask("sounds-like", query, schemas.SoundsLikeResponse)).results


def similarity(
    a: str, b: str, *, method: MethodName | None = None, **more: Any
) -> Steps[SimilarityResponse]:
    """Score how alike two words or phrases sound."""
    query = checked(schemas.SimilarityQuery, a=a, b=b, method=method, **more)
    return _ask("similarity", query, SimilarityResponse)


def pairs(
    left: str | None = None,
    right: str | None = None,
    *,
    pin: str | None = None,
    limit: int | None = None,
    **more: Any,
) -> Steps[list[Pair]]:
    """Find words of two categories that sound alike."""
    query = checked(schemas.PairsQuery, left=left, right=right, pin=pin, limit=limit, **more)
    return (yield from _ask("pairs", query, schemas.PairsResponse)).results


def domains(
    category: str | None = None, *, limit: int | None = None, **more: Any
) -> Steps[list[Domain]]:
    """Find domain names that pun on their ending."""
    query = checked(schemas.DomainsQuery, category=category, limit=limit, **more)
    return (yield from _ask("domains", query, schemas.DomainsResponse)).results


def search(*, limit: int | None = None, **more: Any) -> Steps[list[ScoredWord]]:
    """List the words that pass the sound filters, commonest first."""
    query = checked(schemas.SearchQuery, limit=limit, **more)
    return (yield from _ask("search", query, schemas.WordsResponse)).results


def _ask(call: str, query: BaseModel, response: type[M]) -> Steps[M]:
    parameters = query.model_dump(exclude_unset=True)
    return fetch(response, Exchange("GET", f"/v1/phonetic/{call}", {"params": parameters}))
