"""Results that depend on other rows. SQLite sorts them on disk, so a large job needs no memory."""

import json
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing
from typing import Any

from punwright.handlers import Result
from punwright.text import apply_edit, text_key

Rows = Iterator[tuple[int, dict[str, Any], Result]]


def flagged_first(records: Iterable[dict[str, Any]]) -> Iterator[dict[str, Any]]:
    """Only the puns, the likeliest first."""
    rows = ((r["probability"], json.dumps(r)) for r in records if r.get("is_pun") is True)
    with closing(_database("probability, record", rows)) as database:
        for (record,) in database.execute("SELECT record FROM t ORDER BY probability DESC, rowid"):
            yield json.loads(record)


def ranked_within_headlines(rows: Rows, original: str) -> Rows:
    """Each edit with its place among the edits of its headline, wherever those are in the file."""

    def scored(position: int, cells: dict[str, Any], result: Result) -> tuple[Any, ...]:
        is_scored = "error" not in result
        headline = text_key(apply_edit(cells[original], "").unedited) if is_scored else None
        score = result["scores"][0] if is_scored else None
        return headline, score, json.dumps([position, cells, result])

    query = """
        SELECT row, score, rank() OVER (PARTITION BY headline ORDER BY score DESC),
            count(*) OVER (PARTITION BY headline)
        FROM t ORDER BY rowid
    """
    with closing(_database("headline, score, row", (scored(*row) for row in rows))) as database:
        for row, score, rank, edits in database.execute(query):
            position, cells, result = json.loads(row)
            ranking = {"score": score, "rank": rank, "edits": edits}
            yield position, cells, result if score is None else ranking


def _database(columns: str, rows: Iterable[tuple[Any, ...]]) -> sqlite3.Connection:
    # A download's blocks are made by one thread after another.
    database = sqlite3.connect("", check_same_thread=False)
    database.execute(f"CREATE TABLE t ({columns})")
    database.executemany(f"INSERT INTO t VALUES (?{', ?' * columns.count(',')})", rows)
    return database
