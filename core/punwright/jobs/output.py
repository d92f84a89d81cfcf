"""A job's result rows: the input's columns, then the call's result fields."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from punwright.errors import item_error
from punwright.handlers import Result
from punwright.jobs.ordering import ranked_within_headlines
from punwright.jobs.store import JobStore, Record
from punwright.labels import negative_like
from punwright.pipelines import PIPELINES
from punwright.schemas.classify import Candidate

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
_OBJECTS = {"candidate": list(Candidate.model_fields), "error": ["code", "message", "row"]}
_UNEXPLAINED = ["word", "start", "end"]
_CHUNKS_KEPT = 128

Cells = dict[str, Any]


class JobOutput:
    def __init__(self, store: JobStore, record: Record, *, only_finished: bool = False) -> None:
        self._store, self._record, self._only_finished = store, record, only_finished
        self.spec = spec = record.spec
        # A row for each edit, so a headline's edits can be compared only here.
        self._ranks_rows = spec.operation == "rank" and "original" in spec.fields
        fields = list(PIPELINES[spec.operation].result.model_fields)
        if spec.operation == "augment":
            fields = _AUGMENT_FIELDS
        elif self._ranks_rows:
            fields = ["score", "rank", "edits"]
        explained = spec.operation == "analyze" or spec.options.get("explain")
        objects = _OBJECTS if explained else {**_OBJECTS, "candidate": _UNEXPLAINED}
        self._paths = {
            "_".join(path): path
            for name in (*fields, "error")
            for path in ([(name, key) for key in objects[name]] if name in objects else [(name,)])
        }
        self.input_names = _kept_names(spec.columns, {*fields, "error", *self._paths})

    @property
    def header(self) -> list[str]:
        return [*self.input_names.values(), *self._paths]

    def records(self) -> Iterator[Cells]:
        rows = self._rows()
        if self._ranks_rows:
            rows = ranked_within_headlines(rows, self.spec.fields["original"])
        for position, cells, result in rows:
            if self.spec.operation == "augment":
                yield from self._with_variants(cells, result, position)
            else:
                yield self._inputs(cells) | result

    def flat(self, record: Cells) -> Cells:
        """A record's cells under `header`."""
        inputs = {name: record.get(name) for name in self.input_names.values()}
        return inputs | {name: _at(record, path) for name, path in self._paths.items()}

    def _rows(self) -> Iterator[tuple[int, Cells, Result]]:
        results_of = lru_cache(_CHUNKS_KEPT)(lambda chunk: self._store.results(self.spec.id, chunk))
        pages = (self._store.page(self.spec.id, page) for page in range(self._record.pages))
        for position, (number, cells, place) in enumerate((e for p in pages for e in p), 1):
            if isinstance(place, str):
                result = item_error("bad_row", f"row {number}: {place}")
            elif results := results_of(place[0]):
                result = results[place[1]]
            elif self._only_finished:
                continue
            else:
                result = item_error("not_run", "the job ended before this row")
            if "error" in result:
                result = {"error": result["error"] | {"row": number}}
            yield position, cells, result

    def _with_variants(self, given: Cells, result: Result, position: int) -> Iterator[Cells]:
        fields = self.spec.fields
        source = {"source_id": given.get(fields["id"]) if "id" in fields else position}
        if "error" in result:
            yield self._inputs(given) | source | result
            return
        report = {"rejected": result["rejected"], "notes": result["notes"]}
        yield self._inputs(given) | source | _made_by({"pun": result["pun"]}) | report
        for variant in result["variants"]:
            cells = {**given, fields["text"]: variant["text"]}
            if variant["flips_label"] and "label" in fields:
                label = cells.get(fields["label"])
                cells[fields["label"]] = negative_like(label, self.spec.options["negative_label"])
            yield self._inputs(cells) | source | _made_by(variant) | {"rejected": [], "notes": []}

    def _inputs(self, cells: Cells) -> Cells:
        return {self.input_names[column]: value for column, value in cells.items()}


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
