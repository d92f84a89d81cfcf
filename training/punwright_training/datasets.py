"""Labelled files as examples."""

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, TypeVar

from punwright.errors import InvalidInput
from punwright.labels import read_label
from punwright.pipelines.rank import PAIR_COLUMNS
from punwright.readers.rows import COLUMN_NAMES, Layout, Row, find_column
from punwright.readers.table import read_table
from punwright.text import Edit, apply_edit, find_word, has_words
from punwright_training.examples import FunninessExample, PairExample, PunExample, texts_of
from punwright_training.options import Columns

_LAYOUTS = (("original", "edit"), ("text",), PAIR_COLUMNS)
_KINDS = {"true": True, "false": False, "heterographic": True, "homographic": False}
_USUAL = Columns()

T = TypeVar("T")


@dataclass(frozen=True)
class _Labelled:
    """A row's texts, and its cells together with those that a label file has for its id."""

    items: list[str | Edit]
    cells: dict[str, Any]
    family: str | None

    def get(self, *names: str | None) -> Any:
        return self.cells.get(find_column(list(self.cells), *filter(None, names)) or "")

    def has(self, *names: str | None) -> bool:
        return find_column(list(self.cells), *filter(None, names)) is not None


def read_pun_examples(path: Path, columns: Columns = _USUAL) -> list[PunExample]:
    label_names = [columns.label] if columns.label else COLUMN_NAMES["label"]
    word_names = [columns.pun_word] if columns.pun_word else COLUMN_NAMES["pun_word"]

    def example(row: _Labelled) -> PunExample:
        text, word = texts_of(row.items[0])[0], str(row.get(*word_names) or "")
        if columns.pun_word and not row.has(columns.pun_word):
            raise InvalidInput(f"it has no column {columns.pun_word!r} for the pun word")
        if row.has(*label_names):
            is_pun = read_label(label := row.get(*label_names), columns.negative_label)
            if is_pun is None:
                advice = "; say which label means no pun with --negative-label" if label else ""
                raise InvalidInput(f"its label must be 1 or 0, not {label!r}{advice}")
        elif row.has(*word_names) and not columns.label:
            is_pun = has_words(word)
        else:
            raise InvalidInput(
                f"it has no column {label_names[0]!r}, only {', '.join(map(repr, row.cells))}; "
                "name the label's column with --label-column, or its file with --labels"
            )
        if not is_pun:
            return PunExample(text, False, family=row.family)
        start = str(row.get("pun_start"))
        is_there = start.isdigit() and word and text.startswith(word, int(start))
        return PunExample(
            text,
            True,
            (int(start), int(start) + len(word)) if is_there else find_word(text, word),
            _KINDS.get(str(row.get("kind", "is_het")).lower()),
            row.get("target", "w_a") or None,
            tuple(tuple(keys.split(";")) for keys in str(row.get("sense_keys") or "").split()),
            row.family,
        )

    return _read(path, columns, example)


def read_funniness_examples(path: Path, columns: Columns = _USUAL) -> list[FunninessExample]:
    def example(row: _Labelled) -> FunninessExample:
        grade = row.get(*[columns.label] if columns.label else ("meanGrade", "score", "label"))
        written = str(grade).strip().replace(",", ".")
        if len(row.items) > 1:
            raise InvalidInput("it holds a pair of edits; give a file with one graded text a row")
        if not re.fullmatch(r"\d*\.?\d+", written) or float(written) > 3:
            raise InvalidInput(f"its `score` must be a number from 0 to 3, not {grade!r}")
        return FunninessExample(row.items[0], float(written), row.family)

    return _read(path, columns, example)


def read_pair_examples(path: Path, columns: Columns = _USUAL) -> list[PairExample]:
    def example(row: _Labelled) -> PairExample:
        first, second = (item for item in row.items if isinstance(item, Edit))
        if (label := str(row.get(columns.label or "label")).strip()) not in ("0", "1", "2"):
            raise InvalidInput(f"its label must be 1, 2 or 0 for a tie, not {label!r}")
        return PairExample(first, second, int(label))

    return _read(path, columns, example)


def kind_of(path: Path, columns: Columns = _USUAL) -> Literal["pun", "funniness", "pairs"]:
    with _named(path):
        table = read_table(path, _layout(columns))
    if PAIR_COLUMNS[0] in table.fields:
        return "pairs"
    is_graded = "edit" in table.fields or find_column(table.columns, "meanGrade", "score")
    return (
        "funniness"
        if is_graded and not find_column(table.columns, *COLUMN_NAMES["label"])
        else "pun"
    )


def read_texts(paths: Iterable[Path], columns: Columns = _USUAL) -> list[str]:
    """Every text of some files, which need no labels. An edit counts with its original."""
    unlabelled = Columns(text=columns.text)
    rows = (items for path in paths for items in _read(path, unlabelled, lambda row: row.items))
    return [text for items in rows for item in items for text in texts_of(item)]


def _layout(columns: Columns) -> Layout:
    return Layout(_LAYOUTS, {"text": columns.text} if columns.text else {}, optional=("id",))


def _read(path: Path, columns: Columns, make: Callable[[_Labelled], T]) -> list[T]:
    labels = _labels_by_id(columns.label_files)
    with _named(path):
        table = read_table(path, _layout(columns))
        rows = list(table.rows)
    source = find_column(table.columns, "source_id")
    made = []
    for row in rows:
        with _named(f"{path}, row {row.number}"):
            if row.problem:
                raise InvalidInput(row.problem)
            joined = labels.get(_id(row, table.fields), {})
            family = f"{path}:{row.cells[source]}" if source and row.cells.get(source) else None
            made.append(make(_Labelled(_items(row, table.fields), joined | row.cells, family)))
    return made


def _items(row: Row, fields: dict[str, str]) -> list[str | Edit]:
    given = [str(row.cells.get(column) or "") for name, column in fields.items() if name != "id"]
    items: list[str | Edit] = [*(map(apply_edit, given[::2], given[1::2]) if given[1:] else given)]
    if not all(has_words(texts_of(item)[0]) for item in items):
        raise InvalidInput("its text has no words")
    return items


def _labels_by_id(paths: Iterable[Path]) -> dict[str, dict[str, Any]]:
    labels: dict[str, dict[str, Any]] = {}
    for path in paths:
        with _named(path):
            table = read_table(path, Layout((("id",),)))
            for row in table.rows:
                known = labels.setdefault(key := _id(row, table.fields), {})
                if row.problem or any(known.get(c, v) != v for c, v in row.cells.items()):
                    problem = row.problem or f"the id {key!r} already has another label"
                    raise InvalidInput(f"row {row.number}: {problem}")
                known |= row.cells
    labels.pop("", None)
    return labels


def _id(row: Row, fields: dict[str, str]) -> str:
    return str(row.cells.get(fields.get("id", ""), "")).strip()


@contextmanager
def _named(place: object) -> Iterator[None]:
    try:
        yield
    except InvalidInput as error:
        raise InvalidInput(f"{place}: {str(error).removeprefix('file: ')}") from None
