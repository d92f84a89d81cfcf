"""From a table to a stored job. What has to be remembered on the way is kept on disk."""

import json
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing
from hashlib import blake2b
from itertools import groupby, islice
from typing import Any
from uuid import uuid4

from punwright.jobs.keys import keys_of
from punwright.jobs.room import require_room
from punwright.jobs.spec import JobSpec
from punwright.jobs.store import JobStore
from punwright.pipelines import PIPELINES
from punwright.pipelines.flow import Item
from punwright.queue.messages import Pins
from punwright.readers.rows import Row
from punwright.readers.table import Table
from punwright.topology import Operation, chars_of

_PAGE_ROWS = 500
# If the gateway dies before the job is whole, its parts go after this long.
_STAGING_SECONDS = 3600


def store_job(store: JobStore, spec: JobSpec, table: Table, pins: Pins) -> list[int]:
    """Returns the chunks to begin with."""
    pipeline = PIPELINES[spec.operation]
    options = pipeline.options(**spec.options)
    slowest = min(pipeline.operations(options), key=lambda operation: operation.chunk_size)
    staging = keys_of(uuid4().hex)
    with closing(sqlite3.connect("")) as database:
        plan = _Plan(database, slowest)
        rows = table.rows
        while page := list(islice(rows, _PAGE_ROWS)):
            plan.add_page(page, spec.fields)
        result_bytes = sum(
            pipeline.result_bytes(options, size) * count for size, count in plan.item_sizes()
        )
        require_room(store, plan.stored_bytes + result_bytes)
        try:
            _stage(store, staging.rows, plan.pages())
            _stage(store, staging.items, plan.chunks())
            sizes = {
                "pages": plan.page_count,
                "chunks": plan.chunk_count,
                "done": plan.unreadable,
                "failed": plan.unreadable,
                "result_bytes": result_bytes,
            }
            return store.commit(spec, [staging.rows, staging.items], sizes, pins)
        finally:
            store.redis.unlink(staging.rows, staging.items)


class _Plan:
    """Gives each distinct item a place in a chunk, so that a text that repeats is computed once."""

    def __init__(self, database: sqlite3.Connection, operation: Operation) -> None:
        self._database, self._operation = database, operation
        database.executescript("""
            CREATE TABLE pages (page TEXT);
            CREATE TABLE items (digest BLOB UNIQUE, chunk INT, place INT, copies INT, item TEXT);
        """)
        self.page_count = self.chunk_count = self.unreadable = self.stored_bytes = 0
        self._place = self._chars = 0

    def add_page(self, rows: list[Row], fields: dict[str, str]) -> None:
        entries = [(r.number, r.cells, r.problem or self._add(_item(r, fields))) for r in rows]
        page = json.dumps(entries, separators=(",", ":"))
        self._database.execute("INSERT INTO pages VALUES (?)", [page])
        self.page_count += 1
        self.stored_bytes += len(page)
        self.unreadable += sum(bool(row.problem) for row in rows)

    def item_sizes(self) -> Iterable[tuple[int, int]]:
        return self._database.execute("SELECT length(item), count(*) FROM items GROUP BY 1")

    def pages(self) -> Iterator[str]:
        return (page for (page,) in self._database.execute("SELECT page FROM pages"))

    def chunks(self) -> Iterator[str]:
        rows = self._database.execute("SELECT chunk, item, copies FROM items ORDER BY rowid")
        for _, group in groupby(rows, lambda row: row[0]):
            _, items, copies = zip(*group, strict=True)
            yield f"[[{','.join(items)}],{list(copies)}]"

    def _add(self, item: Item) -> tuple[int, int]:
        stored = json.dumps(item)
        is_full = not self.chunk_count or self._operation.is_full(self._place, self._chars)
        proposed = (self.chunk_count, 0) if is_full else (self.chunk_count - 1, self._place)
        chunk, place, copies = self._database.execute(
            "INSERT INTO items VALUES (?, ?, ?, 1, ?) ON CONFLICT (digest) "
            "DO UPDATE SET copies = copies + 1 RETURNING chunk, place, copies",
            [blake2b(stored.encode(), digest_size=16).digest(), *proposed, stored],
        ).fetchone()
        if copies == 1:
            self.chunk_count, self._place = chunk + 1, place + 1
            self._chars = chars_of(item) + (0 if is_full else self._chars)
            self.stored_bytes += len(stored)
        return chunk, place


def _item(row: Row, fields: dict[str, str]) -> Item:
    cells: dict[str, Any] = {name: row.cells.get(c) for name, c in fields.items() if name != "id"}
    return {name: "" if cell is None else cell for name, cell in cells.items()}


def _stage(store: JobStore, key: str, values: Iterator[str]) -> None:
    numbered = enumerate(values)
    while batch := dict(islice(numbered, 20)):
        store.redis.pipeline().hset(key, mapping=batch).expire(key, _STAGING_SECONDS).execute()
