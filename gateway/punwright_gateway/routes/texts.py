"""The calls that take a list of items."""

from itertools import zip_longest
from typing import Any

from fastapi import APIRouter

from punwright.pipelines.analyze import ANALYZE
from punwright.pipelines.augment import AUGMENT
from punwright.pipelines.classify import CLASSIFY
from punwright.pipelines.filter import FILTER
from punwright.pipelines.funniness import FUNNINESS
from punwright.pipelines.rank import RANK
from punwright.pipelines.suggest import SUGGEST_OPERATIONS, suggestions
from punwright.schemas.analyze import AnalyzeRequest, AnalyzeResponse
from punwright.schemas.augment import AugmentRequest, AugmentResponse
from punwright.schemas.classify import ClassifyRequest, ClassifyResponse
from punwright.schemas.filter import FilterRequest, FilterResponse
from punwright.schemas.funniness import FunninessRequest, FunninessResponse
from punwright.schemas.rank import RankRequest, RankResponse
from punwright.schemas.suggest import SuggestRequest, SuggestResponse
from punwright_gateway.calls import UsesCalls

router = APIRouter(prefix="/v1", tags=["texts"])


@router.post("/analyze", response_model=AnalyzeResponse)
async def analyze(request: AnalyzeRequest, calls: UsesCalls) -> Any:
    """Detect, locate and explain each text's pun, score it, and list its sound-alikes."""
    return await calls.run(ANALYZE, [{"text": text} for text in request.texts], request)


@router.post("/classify", response_model=ClassifyResponse, response_model_exclude_none=True)
async def classify(request: ClassifyRequest, calls: UsesCalls) -> Any:
    """Say whether each text is a pun, and which word carries it."""
    return await calls.run(CLASSIFY, [{"text": text} for text in request.texts], request)


@router.post("/funniness", response_model=FunninessResponse)
async def funniness(request: FunninessRequest, calls: UsesCalls) -> Any:
    """Score each text or edited headline from 0 to 3."""
    items = [item.model_dump(exclude_none=True) for item in request.items]
    return await calls.run(FUNNINESS, items, request)


@router.post("/rank", response_model=RankResponse)
async def rank(request: RankRequest, calls: UsesCalls) -> Any:
    """Say which of several edits of a headline is the funniest."""
    return await calls.run(
        RANK, [{"candidates": i.as_candidates()} for i in request.items], request
    )


@router.post("/suggest", response_model=SuggestResponse)
async def suggest(request: SuggestRequest, calls: UsesCalls) -> Any:
    """Make puns on a topic, out of your sentences or out of well-known phrases."""
    return await calls.answer(suggestions(request), SUGGEST_OPERATIONS)


@router.post("/augment", response_model=AugmentResponse)
async def augment(request: AugmentRequest, calls: UsesCalls) -> Any:
    """Make variants of each text, and filter them."""
    pairs = zip_longest(request.texts, request.pun_words or [])
    return await calls.run(AUGMENT, [{"text": t, "pun_word": w} for t, w in pairs], request)


@router.post("/filter", response_model=FilterResponse, name="filter")
async def filter_pairs(request: FilterRequest, calls: UsesCalls) -> Any:
    """Say whether each candidate is a usable variant of its original."""
    return await calls.run(FILTER, [pair.model_dump() for pair in request.pairs], request)
