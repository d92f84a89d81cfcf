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
from punwright_gateway.calls import UsesCalls

router = APIRouter(prefix="/v1/phonetic", tags=["phonetic"])


@router.get("/related", response_model=WordsResponse)
async def related(query: Annotated[RelatedQuery, Query()], calls: UsesCalls) -> Any:
    """List the members of a category."""
    return await calls.ask(topology.RELATED, query)


@router.get("/sounds-like", response_model=SoundsLikeResponse)
async def sounds_like(query: Annotated[SoundsLikeQuery, Query()], calls: UsesCalls) -> Any:
    """List the words that sound most like a word or phrase."""
    return await calls.ask(topology.SOUNDS_LIKE, query)


@router.get("/similarity", response_model=SimilarityResponse)
async def similarity(query: Annotated[SimilarityQuery, Query()], calls: UsesCalls) -> Any:
    """Score how alike two words or phrases sound, from 0 to 1."""
    return await calls.ask(topology.SIMILARITY, query)


@router.get("/pairs", response_model=PairsResponse)
async def pairs(query: Annotated[PairsQuery, Query()], calls: UsesCalls) -> Any:
    """Find words of two categories that sound alike."""
    return await calls.ask(topology.PAIRS, query)


@router.get("/domains", response_model=DomainsResponse)
async def domains(query: Annotated[DomainsQuery, Query()], calls: UsesCalls) -> Any:
    """Find domain names that pun on their ending. Whether one is taken is not checked."""
    return await calls.ask(topology.DOMAINS, query)


@router.get("/search", response_model=WordsResponse)
async def search(query: Annotated[SearchQuery, Query()], calls: UsesCalls) -> Any:
    """List the words that pass the sound filters, commonest first."""
    return await calls.ask(topology.SEARCH, query)
