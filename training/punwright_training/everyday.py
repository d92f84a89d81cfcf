"""Ordinary English to train against, from sources that every installation has."""

import ast
import random
import re
import sysconfig
from collections.abc import Iterator
from pathlib import Path

from punwright.models.store import ModelStore

_SYNSET = re.compile(r"^\d+ \d+ \w (\w+) ([^|]*)\|(.*)", re.MULTILINE)
_MESSAGE = re.compile(r"[A-Za-z][^\n=_\\|]{4,110}")
_LEAST_LETTER_SHARE = 0.85
_SENTENCES, _PHRASES, _NAMES, _MESSAGES = 6_000, 1_000, 800, 2_200


def everyday_texts(store: ModelStore) -> list[str]:
    """WordNet's examples and entries, and the messages in Python's standard library."""
    store.pull("wordnet")
    names, examples = _wordnet_texts(store.default("wordnet").folder)
    sentences = {
        f"{text[0].upper()}{text[1:]}{'.' if text[-1].isalnum() else ''}"
        for text in examples
        if len(text.split()) >= 5
    }
    phrases = {text for text in examples if len(text.split()) < 5}
    sources = (sentences, _SENTENCES), (phrases, _PHRASES), (names, _NAMES)
    rng = random.Random(0)
    return [
        text
        for texts, count in (*sources, (set(_program_messages()), _MESSAGES))
        for text in rng.sample(sorted(texts), min(count, len(texts)))
    ]


def _wordnet_texts(folder: Path) -> tuple[set[str], set[str]]:
    """Entries and examples. NLTK would take ten times as long, to build every synset."""
    names: set[str] = set()
    examples: set[str] = set()
    for path in folder.glob("data.*"):
        for count, columns, gloss in _SYNSET.findall(path.read_text("utf-8")):
            entries = columns.split()[: 2 * int(count, 16) : 2]
            names.update(entry.partition("(")[0].replace("_", " ") for entry in entries)
            examples.update(map(str.strip, re.findall(r'"([^"]*)"', gloss)))
    return names, examples - {""}


def _program_messages() -> Iterator[str]:
    for path in Path(sysconfig.get_path("stdlib")).glob("*.py"):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Constant) and isinstance(node.value, str):
                line = node.value.strip().partition("\n")[0]
                letters = sum(character.isalpha() or character == " " for character in line)
                is_prose = " " in line and letters >= _LEAST_LETTER_SHARE * len(line)
                if is_prose and _MESSAGE.fullmatch(line):
                    yield line
