"""A job's result rows: the input's columns, then the call's result fields."""

from collections.abc import Iterator
from typing import Any

from punwright.errors import item_error
from punwright.jobs.spec import JobSpec
from punwright.jobs.store import JobStore
from punwright.labels import negative_like
from punwright.pipelines import PIPELINES
from punwright.pipelines.flow import Result
from punwright.readers.rows import Row
from punwright.schemas.classify import Candidate
from punwright.schemas.common import ErrorDetail

_AUGMENT_FIELDS = [
    "source_id",
    "strategy",
    "model",
    "via",
    "flips_label",
    "pun_word",
    "pun_start",
    "pun_end",
    "rejected",
    "notes",
]
# In a table, these objects get a column per key.
_OBJECTS = {"candidate": list(Candidate.model_fields), "error": list(ErrorDetail.model_fields)}
_UNEXPLAINED = ["word", "start", "end"]


class JobOutput:
    def __init__(self, store: JobStore, spec: JobSpec) -> None:
        self._store = store
        self._spec = spec
        own = list(PIPELINES[spec.operation].result.model_fields)
        fields = [*(_AUGMENT_FIELDS if spec.operation == "augment" else own), "error"]
        explained = spec.operation == "analyze" or spec.options.get("explain")
        objects = _OBJECTS if explained else {**_OBJECTS, "candidate": _UNEXPLAINED}
        self._paths = {
            "_".join(path): path
            for name in fields
            for path in ([(name, key) for key in objects[name]] if name in objects else [(name,)])
        }
        self._names = _kept_names(spec.columns, {*fields, *self._paths})

    @property
    def header(self) -> list[str]:
        return [*self._names.values(), *self._paths]

    def records(self) -> Iterator[dict[str, Any]]:
        unfinished = item_error("not_run", "the job ended before this row")
        position = 0
        for chunk in range(self._spec.chunks):
            results = self._store.results(self._spec.id, chunk)
            # Read second: it raises if the job was deleted during the download.
            rows = self._store.rows(self._spec.id, chunk)
            for row, result in zip(rows, results or [unfinished] * len(rows), strict=True):
                position += 1
                if self._spec.operation == "augment":
                    yield from self._with_variants(row, result, position)
                else:
                    yield self._inputs(row.cells) | result

    def table_rows(self) -> Iterator[list[Any]]:
        """The records as cells under `header`."""
        for record in self.records():
            inputs = [record.get(name) for name in self._names.values()]
            yield inputs + [_at(record, path) for path in self._paths.values()]

    def _with_variants(self, row: Row, result: Result, position: int) -> Iterator[dict[str, Any]]:
        fields = self._spec.fields
        source = {"source_id": row.cells.get(fields["id"]) if "id" in fields else position}
        if "error" in result:
            yield self._inputs(row.cells) | source | result
            return
        report = {"rejected": result["rejected"], "notes": result["notes"]}
        yield self._inputs(row.cells) | source | _made_by({"pun": result["pun"]}) | report
        for variant in result["variants"]:
            cells = {**row.cells, fields["text"]: variant["text"]}
            if variant["flips_label"] and "label" in fields:
                label = cells.get(fields["label"])
                cells[fields["label"]] = negative_like(label, self._spec.options["negative_label"])
            yield self._inputs(cells) | source | _made_by(variant) | {"rejected": [], "notes": []}

    def _inputs(self, cells: dict[str, Any]) -> dict[str, Any]:
        return {self._names[column]: value for column, value in cells.items()}


def _made_by(variant: Result) -> dict[str, Any]:
    origin = {name: variant.get(name) for name in ("strategy", "model", "via", "flips_label")}
    return origin | {
        f"pun_{key}": (variant["pun"] or {}).get(key) for key in ("word", "start", "end")
    }


def _kept_names(columns: list[str], reserved: set[str]) -> dict[str, str]:
    names = {}
    taken = reserved | set(columns)
    for column in columns:
        name = column
        if column in reserved:
            while name in taken:
                name = f"input_{name}"
            taken.add(name)
        names[column] = name
    return names


def _at(record: dict[str, Any], path: tuple[str, ...]) -> Any:
    value = record.get(path[0])
    return value.get(path[1]) if value and path[1:] else value
