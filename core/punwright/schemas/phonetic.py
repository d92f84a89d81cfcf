from typing import Annotated, Literal

from pydantic import BaseModel, Field, StringConstraints

from punwright.limits import MAX_QUERY_CHARS, MAX_RESULTS
from punwright.schemas.common import Strict

MethodName = Literal["ngram"]
DEFAULT_METHOD: MethodName = "ngram"

Phrase = Annotated[
    str, StringConstraints(strip_whitespace=True, min_length=1, max_length=MAX_QUERY_CHARS)
]
Limit = Annotated[int, Field(ge=1, le=MAX_RESULTS)]


class RelatedQuery(Strict):
    category: Phrase = Field(examples=["fish"])
    limit: Limit = 50


class SoundsLikeQuery(Strict):
    word: Phrase = Field(examples=["forward"])
    limit: Limit = 20
    method: MethodName = DEFAULT_METHOD


class SimilarityQuery(Strict):
    a: Phrase = Field(examples=["lettuce"])
    b: Phrase = Field(examples=["let us"])
    method: MethodName = DEFAULT_METHOD


class PairsQuery(Strict):
    left: Phrase = Field(examples=["fish"])
    right: Phrase = Field(examples=["music"])
    pin: Phrase | None = None
    limit: Limit = 50
    method: MethodName = DEFAULT_METHOD


class ScoredWord(BaseModel):
    word: str
    score: float


class WordsResponse(BaseModel):
    results: list[ScoredWord]


class SimilarityResponse(BaseModel):
    score: float


class Pair(BaseModel):
    left: str
    right: str
    score: float


class PairsResponse(BaseModel):
    left: list[ScoredWord]
    right: list[ScoredWord]
    results: list[Pair]
