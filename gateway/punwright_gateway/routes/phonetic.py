"""The calls about how words sound."""

from typing import Annotated, Any

from fastapi import APIRouter, Query

from punwright import topology
from punwright.schemas.phonetic import (
    PairsQuery,
    PairsResponse,
    RelatedQuery,
    SimilarityQuery,
    SimilarityResponse,
    SoundsLikeQuery,
    WordsResponse,
)
from punwright_gateway.backend import UsesBackend

router = APIRouter(prefix="/v1/phonetic", tags=["phonetic"])


@router.get("/related", response_model=WordsResponse)
async def related(query: Annotated[RelatedQuery, Query()], backend: UsesBackend) -> Any:
    """List the words of a category."""
    return await backend.ask(topology.RELATED, query)


@router.get("/sounds-like", response_model=WordsResponse)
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
