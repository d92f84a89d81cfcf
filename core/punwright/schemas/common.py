"""Pieces that several calls share."""

from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field

from punwright.limits import MAX_ITEMS, MAX_QUERY_CHARS


class Strict(BaseModel):
    """A misspelt field is an error, not a silently ignored wish."""

    model_config = ConfigDict(extra="forbid")


class Record(BaseModel, Mapping[str, Any]):
    """A result. As a mapping it is flat, like a row of a job's CSV, so data frames take it."""

    def __getitem__(self, key: str) -> Any:
        return self._flat[key]

    def __iter__(self) -> Iterator[str]:  # type: ignore[override]
        return iter(self._flat)

    def __len__(self) -> int:
        return len(self._flat)

    @cached_property
    def _flat(self) -> dict[str, Any]:
        flat: dict[str, Any] = {}
        for name, value in self.model_dump(exclude_unset=True).items():
            is_object = isinstance(value, dict)
            flat |= {f"{name}_{k}": v for k, v in value.items()} if is_object else {name: value}
        return flat


def example(value: dict[str, Any]) -> ConfigDict:
    return ConfigDict(json_schema_extra={"examples": [value]})


Texts = Annotated[list[str], Field(max_length=MAX_ITEMS, fail_fast=True)]
Share = Annotated[float, Field(ge=0, le=1)]
ModelName = Annotated[str, Field(max_length=MAX_QUERY_CHARS, description="A name from /v1/models.")]


class ErrorDetail(BaseModel):
    code: str
    message: str


class ItemError(Record):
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
