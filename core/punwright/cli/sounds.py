"""Commands that find and make puns."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from punwright.cli.options import Json

if TYPE_CHECKING:
    from punwright.client import Client

Limit = Annotated[int, typer.Option("--limit", "-n", help="How many results.")]
Method = Literal["aligned", "ngram"]
Category = Annotated[str, typer.Argument(help="As in `fish`, or examples: `red, blue`.")]
Where = Annotated[
    list[str] | None,
    typer.Option(
        "--with",
        metavar="NAME=VALUE",
        help="Any other field of the call, as in syllables=2 or rhymes_with=cat. May be repeated.",
    ),
]

_WORDS = {"word": "Word", "score": "Score"}
_LISTS = ("contains", "pronounce", "left_words", "right_words", "words")


def suggest(
    topic: Category,
    texts: Annotated[
        list[str] | None,
        typer.Argument(
            help="Sentences, a file with one to a line, or `-`. Else well-known phrases."
        ),
    ] = None,
    limit: Limit = 20,
    json: Json = False,
) -> None:
    """Make puns on a topic."""
    from punwright.cli.session import file_or_texts

    given = file_or_texts(texts) if texts else None
    lines = _texts_of(given) if isinstance(given, Path) else given
    columns = {"text": "Pun", "original": "From", "score": "Score"}
    services = ("phonetic", "classify", "funniness")
    _answer(lambda client: client.suggest(topic, lines, limit=limit), columns, json, services)


def pairs(
    left: Category,
    right: Annotated[str | None, typer.Argument(help="Another category.")] = None,
    pin: Annotated[str | None, typer.Option(help="Search this one word against a list.")] = None,
    limit: Limit = 20,
    method: Method = "aligned",
    where: Where = None,
    json: Json = False,
) -> None:
    """Find words of two categories that sound alike."""
    more = _fields(where, pin=pin, limit=limit, method=method)
    columns = {"left": "Left", "right": "Right", "blend": "Blend", "score": "Score"}
    _answer(lambda client: client.pairs(left, right, **more), columns, json)


def domains(category: Category, limit: Limit = 20, where: Where = None, json: Json = False) -> None:
    """Find domain names that pun on their ending."""
    columns = {"domain": "Domain", "word": "Word", "score": "Score"}
    _answer(lambda client: client.domains(category, **_fields(where, limit=limit)), columns, json)


def sounds_like(
    word: str,
    limit: Limit = 20,
    method: Method = "aligned",
    where: Where = None,
    json: Json = False,
) -> None:
    """List the words that sound most like a word or phrase."""
    more = _fields(where, limit=limit, method=method)
    _answer(lambda client: client.sounds_like(word, **more), _WORDS, json)


def related(category: Category, limit: Limit = 20, where: Where = None, json: Json = False) -> None:
    """List the members of a category."""
    _answer(lambda client: client.related(category, **_fields(where, limit=limit)), _WORDS, json)


def similarity(
    a: str, b: str, method: Method = "aligned", where: Where = None, json: Json = False
) -> None:
    """Score how alike two words or phrases sound, from 0 to 1."""
    columns = {"a_phonemes": a, "b_phonemes": b, "score": "Score"}
    _answer(
        lambda client: [client.similarity(a, b, **_fields(where, method=method))], columns, json
    )


def search(where: Where = None, limit: Limit = 20, json: Json = False) -> None:
    """List words by their sounds, commonest first."""
    _answer(lambda client: client.search(**_fields(where, limit=limit)), {"word": "Word"}, json)


def _answer(
    ask: Callable[["Client"], Sequence[Mapping[str, Any]]],
    columns: Mapping[str, str],
    as_json: bool,
    services: Sequence[str] = ("phonetic",),
) -> None:
    from punwright.cli.output import show
    from punwright.cli.session import connected

    with connected(services) as client:
        show(ask(client), columns, as_json)


def _fields(where: list[str] | None, **fields: Any) -> dict[str, Any]:
    for written in where or ():
        name, _, value = written.partition("=")
        name = name.replace("-", "_")
        fields[name] = [*fields.get(name, ()), value] if name in _LISTS else value
    return fields


def _texts_of(path: Path) -> list[str]:
    from punwright.extras import require_extra

    require_extra("readers")
    from punwright.readers.rows import Layout
    from punwright.readers.table import read_table

    table = read_table(path, Layout())
    return [str(row.cells.get(table.fields["text"]) or "") for row in table.rows]
