"""SemEval-2017 task 7: a subtask's XML file, with the gold files if they lie beside it."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, BinaryIO

from defusedxml.ElementTree import ParseError, iterparse

from punwright.errors import InvalidInput, TooLarge
from punwright.limits import MAX_ROW_CHARS
from punwright.readers.rows import Row, Source

# A corpus, a text and a word, with room to spare.
_DEEPEST = 8


def read_semeval(file: BinaryIO, path: Path | None) -> Source:
    labels, locations, senses = (_gold(path, f"subtask{number}") for number in (1, 2, 3))

    def row(number: int, element: Any) -> Row:
        key = element.get("id", "")
        words = {w.get("id", place): w.text or "" for place, w in enumerate(element.iter("word"))}
        cells = {"id": key, "text": " ".join(words.values()) or (element.text or "").strip()}
        if key in labels or key in locations:
            cells["label"] = labels.get(key, "1")
        if (word_id := locations.get(key, "")) in words:
            before = list(words.values())[: list(words).index(word_id)]
            keys = senses.get(word_id, "").split() or [""]
            cells |= {
                "pun_word": words[word_id],
                "pun_start": sum(len(word) + 1 for word in before),
                "kind": "heterographic" if key.startswith("het") else "homographic",
                "target": keys[-1].partition("%")[0].replace("_", " "),
                "sense_keys": " ".join(keys),
            }
        return Row(number, cells)

    return Source(row(number, element) for number, element in enumerate(_texts(file), 1))


def _texts(file: BinaryIO) -> Iterator[Any]:
    ancestors: list[Any] = []
    last_end = 0
    try:
        for event, element in iterparse(file, ("start", "end")):
            if len(ancestors) > _DEEPEST or file.tell() - last_end > MAX_ROW_CHARS:
                raise TooLarge("file: its XML is nested too deeply, or has an over-long text")
            if event == "start":
                ancestors.append(element)
            elif ancestors.pop().tag == "text":
                yield element
                last_end = file.tell()
                # Otherwise the parser would keep every text.
                for ancestor in ancestors:
                    ancestor.clear()
    except (ParseError, ValueError, LookupError) as error:
        raise InvalidInput(f"file: it is not plain, well-formed XML ({error})") from None


def _gold(path: Path | None, subtask: str) -> dict[str, str]:
    """Each line's other fields by its first: a label, a word's id, or two groups of sense keys."""
    if path is None or not (name := re.fullmatch(r"subtask\d(.*)", path.stem)):
        return {}
    gold = path.with_name(f"{subtask}{name[1]}.gold")
    lines = gold.read_text("utf-8-sig").splitlines() if gold.is_file() else []
    return {fields[0]: " ".join(fields[1:]) for fields in map(str.split, lines) if fields[1:]}
