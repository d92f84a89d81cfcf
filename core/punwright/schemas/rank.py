from typing import Annotated, Self

from pydantic import BaseModel, Field, model_validator

from punwright.limits import MAX_CANDIDATES, MAX_ITEMS
from punwright.schemas.common import ItemError, Record, Strict, example
from punwright.schemas.funniness import FunninessItem, FunninessOptions

_Several = Field(min_length=1, max_length=MAX_CANDIDATES, fail_fast=True)


class RankItem(Strict):
    original: str | None = Field(None, description="Marks the replaced word as <word/>.")
    edits: Annotated[list[str], _Several] | None = None
    candidates: Annotated[list[FunninessItem], _Several] | None = Field(
        None, description="For edits of different words, or for plain texts."
    )

    @model_validator(mode="after")
    def _has_one_list(self) -> Self:
        if set(self.model_dump(exclude_none=True)) not in ({"candidates"}, {"original", "edits"}):
            raise ValueError("give either `candidates`, or both `original` and `edits`")
        return self

    def as_candidates(self) -> list[dict[str, str | None]]:
        if self.candidates:
            return [each.model_dump(exclude_none=True) for each in self.candidates]
        return [{"original": self.original, "edit": edit} for edit in self.edits or []]


class RankRequest(FunninessOptions):
    model_config = example(
        {"items": [{"original": "Mayor opens new <bridge/>", "edits": ["road", "trampoline"]}]}
    )

    items: list[RankItem] = Field(max_length=MAX_ITEMS, fail_fast=True)

    @model_validator(mode="after")
    def _is_within_limit(self) -> Self:
        if sum(len(item.edits or item.candidates or []) for item in self.items) > 2 * MAX_ITEMS:
            raise ValueError(f"items: the limit is {2 * MAX_ITEMS:,} candidates in all")
        return self


class RankResult(Record):
    funniest: int = Field(description="Counts from 1, as the shared task's labels do.")
    scores: list[float]


class RankResponse(BaseModel):
    model: str
    results: list[RankResult | ItemError]
