"""Labelled files as training examples, with held-out texts kept out."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol, TypeVar

from punwright.errors import InvalidInput
from punwright.labels import read_label
from punwright.readers.rows import COLUMN_NAMES, Layout, Table, find_column
from punwright.readers.semeval import read_semeval
from punwright.readers.table import read_table
from punwright.text import Edit, apply_edit, find_word, has_words, text_key

_LAYOUT = Layout((("original", "edit"), ("text",)))
_KINDS = {"true": True, "false": False, "heterographic": True, "homographic": False}

Cell = Callable[..., Any]
T = TypeVar("T")


@dataclass(frozen=True)
class PunExample:
    text: str
    is_pun: bool
    span: tuple[int, int] | None = None
    heterographic: bool | None = None
    target: str | None = None

    @property
    def texts(self) -> list[str]:
        return [self.text]


@dataclass(frozen=True)
class FunninessExample:
    item: str | Edit
    grade: float

    @property
    def texts(self) -> list[str]:
        return _texts(self.item)


class HasTexts(Protocol):
    @property
    def texts(self) -> list[str]: ...


E = TypeVar("E", bound=HasTexts)


def read_pun_examples(path: Path) -> list[PunExample]:
    def example(item: str | Edit, cell: Cell) -> PunExample:
        text = _texts(item)[0]
        label = cell(*COLUMN_NAMES["label"])
        if (is_pun := read_label(label)) is None:
            raise InvalidInput(f"`label` must be 1 or 0, not {label!r}")
        if not is_pun:
            return PunExample(text, False)
        word, start = str(cell(*COLUMN_NAMES["pun_word"]) or ""), str(cell("pun_start"))
        span = (int(start), int(start) + len(word)) if start.isdigit() else find_word(text, word)
        kind = _KINDS.get(str(cell("kind", "is_het")).lower())
        return PunExample(text, True, span, kind, cell("target", "w_a") or None)

    return _read(path, example)


def read_funniness_examples(path: Path) -> list[FunninessExample]:
    def example(item: str | Edit, cell: Cell) -> FunninessExample:
        grade = cell("meanGrade", "score", "label")
        if not re.fullmatch(r"\d*\.?\d+", str(grade).strip()) or float(grade) > 3:
            raise InvalidInput(f"`score` must be a number from 0 to 3, not {grade!r}")
        return FunninessExample(item, float(grade))

    return _read(path, example)


def held_out_keys(paths: Iterable[Path]) -> set[str]:
    return {
        text_key(text)
        for path in paths
        for texts in _read(path, lambda item, _: _texts(item))
        for text in texts
    }


def without(examples: Sequence[E], held_out: set[str]) -> list[E]:
    return [e for e in examples if held_out.isdisjoint(map(text_key, e.texts))]


def unedited(edit: Edit) -> str:
    return edit.text[: edit.start] + edit.replaced + edit.text[edit.end :]


def _texts(item: str | Edit) -> list[str]:
    return [item.text, unedited(item)] if isinstance(item, Edit) else [item]


def _read(path: Path, make: Callable[[str | Edit, Cell], T]) -> list[T]:
    table = _table(path)
    made = []
    for row in table.rows:

        def cell(*names: str, cells: dict[str, Any] = row.cells) -> Any:
            return cells.get(find_column(table.columns, *names) or "")

        try:
            if row.problem:
                raise InvalidInput(row.problem)
            given = {name: str(row.cells.get(c) or "") for name, c in table.fields.items()}
            item = given["text"] if "text" in given else apply_edit(**given)
            if not has_words(_texts(item)[0]):
                raise InvalidInput("its text has no words")
            made.append(make(item, cell))
        except InvalidInput as error:
            raise InvalidInput(f"{path}, row {row.number}: {error}") from None
    return made


def _table(path: Path) -> Table:
    if path.suffix.lower() == ".xml":
        return read_semeval(path)
    try:
        return read_table(path.read_bytes(), path.name, _LAYOUT)
    except InvalidInput as error:
        raise InvalidInput(f"{path}: {str(error).removeprefix('file: ')}") from None
