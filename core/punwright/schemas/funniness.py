from typing import Self

from pydantic import BaseModel, Field, model_validator

from punwright.limits import MAX_ITEMS
from punwright.schemas.common import ItemError, ModelName, Record, Strict, example


class FunninessOptions(Strict):
    model: ModelName | None = None


class FunninessItem(Strict):
    text: str | None = None
    original: str | None = Field(None, description="Marks the replaced word as <word/>.")
    edit: str | None = None

    @model_validator(mode="after")
    def _is_text_or_edit(self) -> Self:
        if set(self.model_dump(exclude_none=True)) not in ({"text"}, {"original", "edit"}):
            raise ValueError("give either `text`, or both `original` and `edit`")
        return self


class FunninessRequest(FunninessOptions):
    model_config = example(
        {
            "items": [
                {"text": "I used to be a banker, but I lost interest."},
                {"original": "Mayor opens new <bridge/> over the river", "edit": "trampoline"},
            ]
        }
    )

    items: list[FunninessItem] = Field(max_length=MAX_ITEMS, fail_fast=True)


class FunninessResult(Record):
    score: float = Field(description="From 0 (not funny) to 3 (funny).")


class FunninessResponse(BaseModel):
    model: str
    results: list[FunninessResult | ItemError]
