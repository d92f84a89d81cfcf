from typing import Annotated, Literal

from pydantic import BaseModel, Field

from punwright.limits import MAX_PROTECTED, MAX_QUERY_CHARS, MAX_VARIANTS
from punwright.schemas.common import ItemError, Strict, Texts, example
from punwright.schemas.filter import FilterNames

StrategyName = Literal["wordnet", "extend"]


class AugmentOptions(Strict):
    strategies: list[StrategyName] = Field(["wordnet", "extend"], min_length=1, max_length=20)
    n: int = Field(1, ge=1, le=MAX_VARIANTS, description="Variants to try, per strategy.")
    seed: int | None = None
    protect: list[Annotated[str, Field(min_length=1, max_length=MAX_QUERY_CHARS)]] = Field(
        [], max_length=MAX_PROTECTED, description="Words and phrases that must not change."
    )
    filters: FilterNames | None = Field(None, description="Replaces each strategy's own filters.")


class AugmentRequest(AugmentOptions):
    model_config = example(
        {
            "texts": ["The tired old banker quit his job because he lost interest."],
            "n": 2,
            "seed": 7,
        }
    )

    texts: Texts


class Variant(BaseModel):
    text: str
    strategy: str
    model: str


class Rejection(BaseModel):
    text: str
    strategy: str
    reason: str


class AugmentResult(BaseModel):
    variants: list[Variant]
    rejected: list[Rejection]
    notes: list[str] = Field(description="Why a strategy made fewer than `n` variants.")


class AugmentResponse(BaseModel):
    results: list[AugmentResult | ItemError]
