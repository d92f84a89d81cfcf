"""SemEval-2017 task 7: a subtask's XML file, with the gold files that lie beside it."""

import re
from pathlib import Path

from defusedxml.ElementTree import ParseError, parse

from punwright.errors import InvalidInput
from punwright.readers.rows import Row, Table


def read_semeval(path: Path) -> Table:
    labels = _gold(path, "subtask1")
    locations = _gold(path, "subtask2")
    senses = _gold(path, "subtask3")
    try:
        corpus = parse(path).getroot()
    except (ParseError, ValueError) as error:
        raise InvalidInput(f"{path}: {error}") from None
    rows = []
    for number, element in enumerate(corpus.iter("text"), 1):
        key = element.get("id", "")
        cells: dict[str, object] = {"id": key, "label": labels.get(key)}
        text = ""
        for word in element.iter("word"):
            if (word_id := word.get("id", "")) == locations.get(key):
                cells |= {"pun_word": word.text, "pun_start": len(text)}
                cells["kind"] = "heterographic" if key.startswith("het") else "homographic"
                cells["target"] = senses.get(word_id, "").partition("%")[0].replace("_", " ")
            text += f"{word.text or ''} "
        rows.append(Row(number, {**cells, "text": text.rstrip()}))
    columns = ["id", "text", "label", "pun_word", "pun_start", "kind", "target"]
    return Table(columns, rows, {"text": "text"})


def _gold(path: Path, subtask: str) -> dict[str, str]:
    """Each line's last field by its first: a label, a word's id, or the target's sense keys."""
    gold = path.with_name(re.sub(r"^subtask\d", subtask, path.stem) + ".gold")
    if not gold.is_file():
        return {}
    pairs = (line.split() for line in gold.read_text("utf-8").splitlines())
    return {pair[0]: pair[-1] for pair in pairs if len(pair) > 1}
