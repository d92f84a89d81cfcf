"""One catalog entry: a model or data file, its role and where it comes from."""

from pathlib import Path
from typing import Literal, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

Role = Literal[
    "pun", "explainer", "funniness", "iben", "layers", "similarity",
    "sounds", "wordnet", "tagger", "vectors",
    "extension", "masked_lm", "paraphrase", "en_de", "de_en", "en_fr", "fr_en",
]  # fmt: skip


def is_iben(model: str | None) -> bool:
    """A request is routed by the model's name alone."""
    return (model or "").startswith("iben")


class CondaFile(BaseModel):
    """A conda-forge package, and the folder inside it that is wanted."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    file: str
    sha256: str
    folder: str
    # Further folders, which are put inside the first.
    also: tuple[str, ...] = ()


class Entry(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    name: str = Field(pattern=r"^\w[\w.-]*$")
    role: Role
    # Further roles, which share the first one's recipe.
    also: tuple[Role, ...] = ()
    licence: str = "unknown"
    download_mb: int | None = None
    # It is fetched only when something names it, and never stands in for a default.
    by_name_only: bool = False

    hub: str | None = None
    revision: str | None = None
    # For a built-in whose makers publish no safetensors. torch reads only the tensors.
    pickled: bool = False
    path: Path | None = None
    package: str | None = None
    conda: CondaFile | None = None

    @model_validator(mode="after")
    def _has_one_source(self) -> Self:
        if sum(s is not None for s in (self.hub, self.path, self.package, self.conda)) != 1:
            raise ValueError(f"model {self.name!r} needs exactly one of `hub` and `path`")
        if self.role in ("funniness", "iben") and is_iben(self.name) != (self.role == "iben"):
            raise ValueError("the names of `iben` models, and only those, start with `iben`")
        return self

    @property
    def roles(self) -> tuple[Role, ...]:
        return (self.role, *self.also)

    @property
    def source(self) -> str:
        if self.conda:
            return f"conda-forge {Path(self.conda.file).name.rsplit('-', 2)[0]}"
        return self.hub or ("shipped weights" if self.package else "local files")
