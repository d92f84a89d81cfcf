"""The rows and fields of a job's results that a download asks for."""

import re
from collections.abc import Callable, Iterator
from typing import Any

from punwright.errors import InvalidInput
from punwright.jobs.ordering import flagged_first
from punwright.jobs.output import Cells, JobOutput
from punwright.readers.rows import find_column
from punwright.schemas.jobs import ResultsQuery

_SLOT = re.compile(r"\{([^{}]*)\}")
# The pun word's place among the text's space-separated tokens, as SemEval counts it.
_TOKEN_NUMBER = "candidate_number"


class Selection:
    def __init__(self, output: JobOutput, query: ResultsQuery) -> None:
        self._output, self._query = output, query
        self._has_verdicts = output.spec.operation in ("classify", "analyze")
        if (query.flagged or query.labels) and not self._has_verdicts:
            name = "flagged" if query.flagged else "labels"
            raise InvalidInput(f"{name}: only `classify` and `analyze` jobs say what is a pun")
        self._fields = dict(map(self._field, query.field))
        if len(self._fields) < len(query.field):
            raise InvalidInput("field: two have the same name")

    @property
    def header(self) -> list[str]:
        return list(self._fields) or self._output.header

    def records(self) -> Iterator[Cells]:
        records = self._output.records()
        for record in flagged_first(records) if self._query.flagged else records:
            if self._query.labels and "is_pun" in record:
                record["is_pun"] = self._query.labels.split(",")[not record["is_pun"]]
            if self._fields:
                cells = self._output.flat(record)
                yield {name: read(cells) for name, read in self._fields.items()}
            else:
                yield record

    def table(self) -> Iterator[list[Any]]:
        """The header, if it is wanted, and then each record's cells."""
        if self._query.header:
            yield self.header
        for record in self.records():
            yield list((record if self._fields else self._output.flat(record)).values())

    def _field(self, written: str) -> tuple[str, Callable[[Cells], Any]]:
        """`source`, `name=source`, or `name:=text with {source} in it`."""
        name, equals, source = written.partition("=")
        if not name.endswith(":"):
            return name, self._source(source if equals else name)
        slots = {slot: self._source(slot) for slot in _SLOT.findall(source)}

        def fill(cells: Cells) -> str | None:
            values = {slot: read(cells) for slot, read in slots.items()}
            if None in values.values():
                return None
            return _SLOT.sub(lambda match: str(values[match[1]]), source)

        return name[:-1], fill

    def _source(self, name: str) -> Callable[[Cells], Any]:
        names = [*self._output.header, *[_TOKEN_NUMBER] * self._has_verdicts]
        if not (column := find_column(names, name, name.replace(".", "_"))):
            raise InvalidInput(f"field: there is no {name!r}; choose from {', '.join(names[:60])}")
        return self._token_number if column not in self._output.header else lambda c: c[column]

    def _token_number(self, cells: Cells) -> int | None:
        text = cells[self._output.input_names[self._output.spec.fields["text"]]]
        start = cells["candidate_start"]
        return None if start is None else len(text[: start + 1].split())
