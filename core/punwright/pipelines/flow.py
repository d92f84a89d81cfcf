"""What a pipeline is.

A flow is a generator. It yields calls that may run at the same time, is sent their results, and
returns one result per item. The gateway awaits each stage. A job runs the flow again from its
start whenever a stage ends, so a flow must depend on nothing but its arguments and those results.
"""

from collections.abc import Callable, Generator, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar

from pydantic import BaseModel

from punwright.errors import item_error
from punwright.handlers import Result
from punwright.limits import MAX_TEXT_CHARS
from punwright.text import has_words, is_unicode
from punwright.topology import Operation

Item = dict[str, Any]
_TEXT_FIELDS = ("text", "original", "edit", "candidate")
OptionsT = TypeVar("OptionsT", bound=BaseModel)


@dataclass(frozen=True)
class Call:
    operation: Operation
    items: Sequence[Any]
    options: Mapping[str, Any] = field(default_factory=dict)


Flow = Generator[list[Call], list[list[Result]], list[Result]]


def check_texts(item: Item) -> Result | None:
    """An error for the first of an item's fields that is not a usable text."""
    for name in filter(item.__contains__, _TEXT_FIELDS):
        text = item[name]
        if not isinstance(text, str) or not is_unicode(text):
            return item_error("invalid", f"{name} must be a string of whole Unicode characters")
        if len(text) > MAX_TEXT_CHARS:
            message = f"{name} has {len(text):,} characters, and the limit is {MAX_TEXT_CHARS:,}"
            return item_error("too_long", message)
        if not has_words(text):
            return item_error("empty", f"{name} has no words")
    return None


@dataclass(frozen=True)
class Pipeline(Generic[OptionsT]):
    # A job's options. A direct call's request has at least those that the flow reads.
    options: type[OptionsT]
    result: type[BaseModel]
    flow: Callable[[list[Item], OptionsT], Flow]
    # Every operation that the flow may call; the first is the one that `model` applies to.
    operations: Callable[[OptionsT], Sequence[Operation]]
    # The fields that an item may have.
    layouts: Sequence[Sequence[str]] = (("text",),)
    # Further fields, which a file need not have.
    optional: Sequence[str] = ()
    check: Callable[[Item], Result | None] = check_texts
    # What a result adds to its job's counts, each under a group and a name.
    tally: Callable[[Result], Iterable[tuple[str, str]]] = lambda _: ()
    # About how many bytes the stored result of an item takes, given the item's own.
    result_bytes: Callable[[OptionsT, int], int] = lambda *_: 100

    def start(self, items: Sequence[Item], options: OptionsT) -> Flow:
        errors = [self.check(item) for item in items]
        return (yield from only_usable(items, errors, lambda usable: self.flow(usable, options)))


def only_usable(
    items: Sequence[Item], errors: Sequence[Result | None], flow: Callable[[list[Item]], Flow]
) -> Flow:
    """Run a flow on the items that have no error, and put each error in its item's slot."""
    usable = [item for item, error in zip(items, errors, strict=True) if error is None]
    results = iter((yield from flow(usable)) if usable else [])
    return [error or next(results) for error in errors]


def first_error(*results: Result) -> Result | None:
    return next((result for result in results if "error" in result), None)


def call_one(operation: Operation, items: Sequence[Any], **options: Any) -> Flow:
    (results,) = yield [Call(operation, items, options)]
    return results
