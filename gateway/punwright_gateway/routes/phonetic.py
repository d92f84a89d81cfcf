"""The calls about how words sound."""

from typing import Annotated, Any

from fastapi import APIRouter, Query

from punwright import topology
from punwright.schemas.phonetic import (
    DomainsQuery,
    DomainsResponse,
    PairsQuery,
    PairsResponse,
    RelatedQuery,
    SearchQuery,
    SimilarityQuery,
    SimilarityResponse,
    SoundsLikeQuery,
    SoundsLikeResponse,
    WordsResponse,
)
from punwright_gateway.backend import UsesBackend

router = APIRouter(prefix="/v1/phonetic", tags=["phonetic"])


@router.get("/related", response_model=WordsResponse)
async def related(query: Annotated[RelatedQuery, Query()], backend: UsesBackend) -> Any:
    """List the members of a category."""
    return await backend.ask(topology.RELATED, query)


@router.get("/sounds-like", response_model=SoundsLikeResponse)
async def sounds_like(query: Annotated[SoundsLikeQuery, Query()], backend: UsesBackend) -> Any:
    """List the words that sound most like a word or phrase."""
    return await backend.ask(topology.SOUNDS_LIKE, query)


@router.get("/similarity", response_model=SimilarityResponse)
async def similarity(query: Annotated[SimilarityQuery, Query()], backend: UsesBackend) -> Any:
    """Score how alike two words or phrases sound, from 0 to 1."""
    return await backend.ask(topology.SIMILARITY, query)


@router.get("/pairs", response_model=PairsResponse)
async def pairs(query: Annotated[PairsQuery, Query()], backend: UsesBackend) -> Any:
    """Find words of two categories that sound alike."""
    return await backend.ask(topology.PAIRS, query)


@router.get("/domains", response_model=DomainsResponse)
async def domains(query: Annotated[DomainsQuery, Query()], backend: UsesBackend) -> Any:
    """Find domain names that pun on their ending. Whether one is taken is not checked."""
    return await backend.ask(topology.DOMAINS, query)


@router.get("/search", response_model=WordsResponse)
async def search(query: Annotated[SearchQuery, Query()], backend: UsesBackend) -> Any:
    """List the words that pass the sound filters, commonest first."""
    return await backend.ask(topology.SEARCH, query)
