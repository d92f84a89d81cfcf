"""The calls that take a list of items."""

from itertools import zip_longest
from typing import Any

from fastapi import APIRouter

from punwright.pipelines.analyze import ANALYZE
from punwright.pipelines.augment import AUGMENT
from punwright.pipelines.classify import CLASSIFY
from punwright.pipelines.filter import FILTER
from punwright.pipelines.funniness import FUNNINESS
from punwright.schemas.analyze import AnalyzeRequest, AnalyzeResponse
from punwright.schemas.augment import AugmentRequest, AugmentResponse
from punwright.schemas.classify import ClassifyRequest, ClassifyResponse
from punwright.schemas.filter import FilterRequest, FilterResponse
from punwright.schemas.funniness import FunninessRequest, FunninessResponse
from punwright_gateway.backend import UsesBackend

router = APIRouter(prefix="/v1", tags=["texts"])


@router.post("/analyze", response_model=AnalyzeResponse)
async def analyze(request: AnalyzeRequest, backend: UsesBackend) -> Any:
    """Detect, locate and explain each text's pun, score it, and list its sound-alikes."""
    return await backend.run(ANALYZE, [{"text": text} for text in request.texts], request)


@router.post("/classify", response_model=ClassifyResponse, response_model_exclude_none=True)
async def classify(request: ClassifyRequest, backend: UsesBackend) -> Any:
    """Say whether each text is a pun, and which word carries it."""
    return await backend.run(CLASSIFY, [{"text": text} for text in request.texts], request)


@router.post("/funniness", response_model=FunninessResponse)
async def funniness(request: FunninessRequest, backend: UsesBackend) -> Any:
    """Score each text or edited headline from 0 to 3."""
    items = [item.model_dump(exclude_none=True) for item in request.items]
    return await backend.run(FUNNINESS, items, request)


@router.post("/augment", response_model=AugmentResponse)
async def augment(request: AugmentRequest, backend: UsesBackend) -> Any:
    """Make variants of each text, and filter them."""
    pairs = zip_longest(request.texts, request.pun_words or [])
    return await backend.run(AUGMENT, [{"text": t, "pun_word": w} for t, w in pairs], request)


@router.post("/filter", response_model=FilterResponse, name="filter")
async def filter_pairs(request: FilterRequest, backend: UsesBackend) -> Any:
    """Say whether each candidate is a usable variant of its original."""
    return await backend.run(FILTER, [pair.model_dump() for pair in request.pairs], request)
