from typing import Annotated, Literal

from pydantic import BaseModel, Field

from punwright.limits import MAX_ITEMS
from punwright.schemas.common import ItemError, ModelName, Share, Strict, example

FilterName = Literal["duplicate", "last_words", "similarity"]
FilterNames = Annotated[list[FilterName], Field(max_length=20)]

DEFAULT_FILTERS: list[FilterName] = ["duplicate", "last_words", "similarity"]
DEFAULT_THRESHOLD = 0.6


class FilterOptions(Strict):
    filters: FilterNames = DEFAULT_FILTERS
    threshold: Share = Field(DEFAULT_THRESHOLD, description="The least similarity that is kept.")
    model: ModelName | None = None


class TextPair(Strict):
    original: str
    candidate: str


class FilterRequest(FilterOptions):
    model_config = example(
        {
            "pairs": [
                {
                    "original": "I used to be a banker, but I lost interest.",
                    "candidate": "I once worked at a bank, but I lost interest.",
                }
            ]
        }
    )

    pairs: list[TextPair] = Field(max_length=MAX_ITEMS, fail_fast=True)


class FilterResult(BaseModel):
    keep: bool
    reasons: list[str] = Field(description="The filters that rejected the candidate.")
    similarity: float


class FilterResponse(BaseModel):
    model: str
    results: list[FilterResult | ItemError]
