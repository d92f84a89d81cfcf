"""Pieces that several calls share."""

from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field

from punwright.limits import MAX_ITEMS, MAX_QUERY_CHARS


class Strict(BaseModel):
    """A misspelt field is an error, not a silently ignored wish."""

    model_config = ConfigDict(extra="forbid")


def example(value: dict[str, Any]) -> ConfigDict:
    return ConfigDict(json_schema_extra={"examples": [value]})


Texts = Annotated[list[str], Field(max_length=MAX_ITEMS, fail_fast=True)]
Share = Annotated[float, Field(ge=0, le=1)]
ModelName = Annotated[str, Field(max_length=MAX_QUERY_CHARS, description="A name from /v1/models.")]


class ErrorDetail(BaseModel):
    code: str
    message: str


class ItemError(BaseModel):
    """Stands in the slot of an item that could not be used."""

    error: ErrorDetail


class Problem(BaseModel):
    """A failed request, as `application/problem+json`."""

    type: str = "about:blank"
    title: str
    status: int
    detail: str
    service: str | None = Field(None, description="With 503: what is unavailable.")
    loading: bool | None = Field(None, description="With 503: it is on its way up.")
