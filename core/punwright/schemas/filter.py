from typing import Annotated, Literal

from pydantic import BaseModel, Field

from punwright.limits import MAX_ITEMS
from punwright.schemas.common import ItemError, ModelName, Record, Share, Strict, example

FilterName = Literal["duplicate", "last_words", "similarity", "pun_kept"]
FilterNames = Annotated[list[FilterName], Field(max_length=20)]

PAPER_FILTERS: list[FilterName] = ["duplicate", "last_words", "similarity"]
# For nine texts in ten, no other text of PunEval train is this similar.
DEFAULT_THRESHOLD = 0.67


class FilterOptions(Strict):
    filters: FilterNames = PAPER_FILTERS
    threshold: Share = Field(DEFAULT_THRESHOLD, description="The least similarity that is kept.")
    model: ModelName | None = None


class TextPair(Strict):
    original: str
    candidate: str
    pun_word: str | None = Field(None, description="For `pun_kept`. Located if it is left out.")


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


class FilterResult(Record):
    keep: bool
    reasons: list[str] = Field(description="The filters that rejected the candidate.")
    similarity: float


class FilterResponse(BaseModel):
    model: str
    results: list[FilterResult | ItemError]
