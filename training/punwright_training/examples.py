"""One labelled row, for each task."""

from dataclasses import dataclass, field
from typing import Protocol, TypeVar

from punwright.text import Edit, Span


@dataclass(frozen=True)
class PunExample:
    text: str
    is_pun: bool
    span: Span | None = None
    heterographic: bool | None = None
    target: str | None = None
    # WordNet keys for each of the pun's two meanings.
    senses: tuple[tuple[str, ...], ...] = ()
    # Shared by a text and the variants that were made from it.
    family: str | None = field(default=None, compare=False)
    # `texts[0]` had a pun, until its word was replaced.
    is_ruined: bool = False

    @property
    def texts(self) -> list[str]:
        return [self.text]


@dataclass(frozen=True)
class FunninessExample:
    item: str | Edit
    grade: float
    family: str | None = field(default=None, compare=False)

    @property
    def texts(self) -> list[str]:
        return texts_of(self.item)


@dataclass(frozen=True)
class PairExample:
    """Two edits of one headline. `funnier` is 1 or 2, or 0 for a tie."""

    first: Edit
    second: Edit
    funnier: int

    @property
    def texts(self) -> list[str]:
        return [*texts_of(self.first), self.second.text]


class Example(Protocol):
    @property
    def texts(self) -> list[str]: ...

    @property
    def family(self) -> str | None: ...


E = TypeVar("E", bound=Example)


def texts_of(item: str | Edit) -> list[str]:
    return [item.text, item.unedited] if isinstance(item, Edit) else [item]
