from collections.abc import Sequence

from punwright.pipelines.flow import (
    Call,
    Flow,
    Item,
    Pipeline,
    Result,
    call_one,
    first_error,
    only_usable,
)
from punwright.schemas.classify import ClassifyOptions, ClassifyResult
from punwright.text import fold
from punwright.topology import DETECT, ECHOES, EXPLAIN


def _classify(items: list[Item], options: ClassifyOptions) -> Flow:
    texts = [item["text"] for item in items]
    detect = Call(DETECT, texts, {"threshold": options.threshold})
    if options.explain:
        verdicts, echoes = yield [detect, Call(ECHOES, texts)]
        return (yield from explained(texts, verdicts, echoes))
    (verdicts,) = yield [detect]
    return [first_error(verdict) or _public(verdict) for verdict in verdicts]


def explained(texts: Sequence[str], verdicts: list[Result], echoes: list[Result]) -> Flow:
    """Each verdict, with its candidate's kind, target and senses."""
    errors = list(map(first_error, verdicts, echoes))
    items = [
        {} if error else {**verdict, "text": text, "sounds_like": sounds_like(verdict, echo)}
        for text, verdict, echo, error in zip(texts, verdicts, echoes, errors, strict=True)
    ]
    explanations = yield from only_usable(items, errors, lambda usable: call_one(EXPLAIN, usable))
    return [
        first_error(explanation)
        or {**_public(verdict), "candidate": {**verdict["candidate"], **explanation}}
        for verdict, explanation in zip(verdicts, explanations, strict=True)
    ]


def sounds_like(verdict: Result, echoes: Result) -> list[Result]:
    """The candidate's share of the sound-alikes that were found for every word of its text."""
    found: list[Result] = echoes["words"].get(fold(verdict["candidate"]["word"]), [])
    return found


def _public(verdict: Result) -> Result:
    return {name: verdict[name] for name in ClassifyResult.model_fields}


CLASSIFY = Pipeline(
    ClassifyOptions,
    ClassifyResult,
    _classify,
    lambda options: [DETECT, ECHOES, EXPLAIN] if options.explain else [DETECT],
)
