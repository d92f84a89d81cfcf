from collections.abc import Iterator, Sequence

from punwright.handlers import Result
from punwright.pipelines.flow import Flow, Item, Pipeline, call_one, first_error, only_usable
from punwright.schemas.classify import ClassifyOptions, ClassifyResult
from punwright.text import fold, words_of
from punwright.topology import DETECT, EXPLAIN, TARGETS


def _classify(items: list[Item], options: ClassifyOptions) -> Flow:
    texts = [item["text"] for item in items]
    verdicts = yield from call_one(DETECT, texts, threshold=options.threshold, screen=True)
    if options.explain:
        verdicts = yield from explained(texts, verdicts)
    return [first_error(verdict) or public(verdict) for verdict in verdicts]


def explained(texts: Sequence[str], verdicts: list[Result]) -> Flow:
    """Each verdict with its `targets`, and with its candidate's kind, target and senses."""
    items = [{**verdict, "text": text} for text, verdict in zip(texts, verdicts, strict=True)]
    return only_usable(items, list(map(first_error, verdicts)), _with_targets)


def _with_targets(items: list[Item]) -> Flow:
    found = yield from call_one(TARGETS, [target_query(i["text"], i["candidate"]) for i in items])
    items = [item | targets for item, targets in zip(items, found, strict=True)]
    return (yield from only_usable(items, list(map(first_error, found)), _with_explanations))


def _with_explanations(items: list[Item]) -> Flow:
    explanations = yield from call_one(EXPLAIN, items)
    return [
        first_error(explanation) or {**item, "candidate": item["candidate"] | explanation}
        for item, explanation in zip(items, explanations, strict=True)
    ]


def target_query(text: str, candidate: Result) -> Item:
    before, after = words_of(text[: candidate["start"]]), words_of(text[candidate["end"] :])
    return {
        "word": fold(candidate["word"]),
        "before": "".join(before[-1:]),
        "after": "".join(after[:1]),
    }


def public(verdict: Result) -> Result:
    return {name: verdict[name] for name in ClassifyResult.model_fields}


def tally_puns(result: Result) -> Iterator[tuple[str, str]]:
    yield "verdicts", "pun" if result["is_pun"] else "no_pun"


CLASSIFY = Pipeline(
    ClassifyOptions,
    ClassifyResult,
    _classify,
    lambda options: [DETECT, TARGETS, EXPLAIN] if options.explain else [DETECT],
    tally=tally_puns,
    result_bytes=lambda options, _: 450 if options.explain else 100,
)
