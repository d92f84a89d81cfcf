from typing import Literal

from pydantic import BaseModel, ConfigDict, Field

from punwright.schemas.common import Record

ServiceState = Literal["ready", "loading", "down"]


class ModelPin(BaseModel):
    model_config = ConfigDict(frozen=True)

    name: str
    role: str
    digest: str


class ModelInfo(Record):
    name: str
    role: str
    source: str
    licence: str
    download_mb: int | None
    digest: str | None = Field(description="Set when a worker has the model loaded.")
    loaded: bool
    default: bool = Field(description="It runs when a request names no model.")


class ModelList(BaseModel):
    results: list[ModelInfo]


class Readiness(BaseModel):
    services: dict[str, ServiceState]
