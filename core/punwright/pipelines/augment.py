"""Locate the pun, mark what must stay, run the strategies side by side, and filter."""

from collections.abc import Iterator
from typing import Any

from punwright.errors import item_error
from punwright.handlers import Result
from punwright.labels import read_label
from punwright.pipelines.augmented import Augmented
from punwright.pipelines.flow import Call, Flow, Item, Pipeline, call_one, only_usable
from punwright.pipelines.pun_words import Located, locate
from punwright.schemas.augment import AugmentJobOptions, AugmentOptions, AugmentResult
from punwright.schemas.filter import FilterName
from punwright.text import fold
from punwright.topology import DETECT, ECHOES, JUDGE, STRATEGIES, SURVEY, Operation

# `last_words` only guesses where the pun is, and `pun_kept` knows.
_USUAL_FILTERS: list[FilterName] = ["duplicate", "pun_kept", "similarity"]


def _augment(items: list[Item], options: AugmentOptions) -> Flow:
    errors = [_label_error(item, options) for item in items]
    return only_usable(items, errors, lambda usable: _augment_usable(usable, options))


def _augment_usable(items: list[Item], options: AugmentOptions) -> Flow:
    needs = _operations(options)
    # With a seed, a near tie must fall the same way whatever a text is batched with.
    alone = options.seed is not None
    puns = [Located()] * len(items)
    if DETECT in needs:
        given = [item.get("pun_word") for item in items]
        puns = yield from locate([item["text"] for item in items], given, alone=alone)
    texts = [Augmented(i["text"], p, _label(i, options)) for i, p in zip(items, puns, strict=True)]

    marked = [{"text": each.text, "suspects": each.pun.suspects} for each in texts]
    pun_words = [each.pun_word or "" for each in texts] if ECHOES in needs else []
    surveys, echoes = yield [
        Call(SURVEY, marked, {"protect": options.protect}),
        Call(ECHOES, pun_words),
    ]

    work = {
        name: [
            (each, source)
            for each, survey, echo in zip(texts, surveys, echoes or [{}] * len(texts), strict=True)
            if (source := _source(name, each, survey, echo, options))
        ]
        for name in options.strategies
    }
    settings = {"n": options.n, "seed": options.seed}
    outcomes = yield [Call(STRATEGIES[n], [s for _, s in work[n]], settings) for n in work]
    drafts = [
        (each, draft)
        for name, per_text in zip(work, outcomes, strict=True)
        for (each, _), outcome in zip(work[name], per_text, strict=True)
        for draft in each.drafts(name, outcome)
    ]

    pairs = [each.pair(draft, _filters(draft["strategy"], options)) for each, draft in drafts]
    verdicts: list[Result] = [{"reasons": []}] * len(pairs)
    if JUDGE in needs:
        verdicts = yield from call_one(JUDGE, pairs, threshold=options.threshold, alone=alone)
    for (each, draft), pair, verdict in zip(drafts, pairs, verdicts, strict=True):
        each.file(draft, pair["filters"], verdict)
    return [s if "error" in s else each.result() for each, s in zip(texts, surveys, strict=True)]


def _source(
    strategy: str, each: Augmented, survey: Result, echoes: Result, options: AugmentOptions
) -> Item | None:
    """What a strategy is told of a text, or None if it has nothing to do."""
    if "error" in survey:
        return None
    if strategy != "ruin":
        protected = survey["asked"] + (survey["joke"] if options.protect_pun else [])
        return {"text": each.text, "protected": protected, "pun": None}
    if not (each.pun_word and each.is_pun):
        each.notes.append("ruin: the text has no pun to ruin")
        return None
    return {
        "text": each.text,
        "protected": survey["asked"],
        "pun": each.pun.suspects[0],
        "kinds": options.ruin_kinds,
        "sounds_like": echoes.get("words", {}).get(fold(each.pun_word), []),
    }


def _label(item: Item, options: AugmentOptions) -> bool | None:
    negative = options.negative_label if isinstance(options, AugmentJobOptions) else None
    return read_label(item.get("label"), negative)


def _label_error(item: Item, options: AugmentOptions) -> Result | None:
    label = str(item.get("label", "")).strip()
    if "ruin" in options.strategies and label and _label(item, options) is None:
        advice = 'say which label means no pun with the "negative_label" option'
        return item_error("invalid", f"`ruin` cannot flip the label {label[:40]!r}; {advice}")
    return None


def _filters(strategy: str, options: AugmentOptions) -> list[FilterName]:
    chosen = _USUAL_FILTERS if options.filters is None else options.filters
    # The other filters look for just the change that ruining makes.
    return [name for name in chosen if name == "duplicate" or strategy != "ruin"]


def _operations(options: AugmentOptions) -> list[Operation]:
    filters = {name for strategy in options.strategies for name in _filters(strategy, options)}
    ruins = "ruin" in options.strategies
    needed = {
        DETECT: options.protect_pun or ruins or "pun_kept" in filters,
        ECHOES: ruins and "sound_alike" in options.ruin_kinds,
        JUDGE: bool(filters),
    }
    return [SURVEY, *(STRATEGIES[name] for name in options.strategies), *filter(needed.get, needed)]


def _tally(result: Result) -> Iterator[tuple[str, str]]:
    yield from ((variant["strategy"], "kept") for variant in result["variants"])
    yield from ((each["strategy"], each["reason"]) for each in result["rejected"])


def services_for(options: AugmentOptions) -> list[str]:
    return list(dict.fromkeys(operation.queue.service for operation in _operations(options)))


AUGMENT: Pipeline[Any] = Pipeline(
    AugmentJobOptions,
    AugmentResult,
    _augment,
    _operations,
    optional=("id", "label", "pun_word"),
    tally=_tally,
    result_bytes=lambda options, size: 150 + options.n * len(options.strategies) * (2 * size + 170),
)
