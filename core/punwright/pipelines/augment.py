from punwright.pipelines.flow import Call, Flow, Item, Pipeline, Result, call_one
from punwright.schemas.augment import AugmentOptions, AugmentResult
from punwright.schemas.filter import DEFAULT_FILTERS, DEFAULT_THRESHOLD, FilterName
from punwright.text import text_key
from punwright.topology import JUDGE, STRATEGIES, Operation

# A sentence added at the end always changes the last words.
_OWN_FILTERS: dict[str, list[FilterName]] = {"extend": ["duplicate", "similarity"]}


def _augment(items: list[Item], options: AugmentOptions) -> Flow:
    texts = [item["text"] for item in items]
    strategies = list(dict.fromkeys(options.strategies))
    settings = options.model_dump(include={"n", "seed", "protect"})
    outcomes = yield [Call(STRATEGIES[name], texts, settings) for name in strategies]

    results: list[Result] = [{"variants": [], "rejected": [], "notes": []} for _ in texts]
    drafts = []
    for strategy, per_text in zip(strategies, outcomes, strict=True):
        for index, outcome in enumerate(per_text):
            if note := outcome["error"]["message"] if "error" in outcome else outcome["note"]:
                results[index]["notes"].append(f"{strategy}: {note}")
            drafts += [
                (index, {"text": text, "strategy": strategy, "model": outcome["model"]})
                for text in outcome.get("texts", [])
            ]

    pairs = [
        {
            "original": texts[index],
            "candidate": variant["text"],
            "filters": _filters(variant["strategy"], options),
        }
        for index, variant in drafts
    ]
    if JUDGE in _operations(options):
        verdicts = yield from call_one(JUDGE, pairs, threshold=DEFAULT_THRESHOLD)
    else:
        verdicts = [{"reasons": []} for _ in pairs]

    for (index, variant), pair, verdict in zip(drafts, pairs, verdicts, strict=True):
        result = results[index]
        reasons = [verdict["error"]["code"]] if "error" in verdict else verdict["reasons"]
        if not reasons and "duplicate" in pair["filters"] and _repeats(variant, result["variants"]):
            reasons = ["duplicate"]
        if reasons:
            result["rejected"].append(
                {"text": variant["text"], "strategy": variant["strategy"], "reason": reasons[0]}
            )
        else:
            result["variants"].append(variant)
    return results


def _filters(strategy: str, options: AugmentOptions) -> list[FilterName]:
    return (
        _OWN_FILTERS.get(strategy, DEFAULT_FILTERS) if options.filters is None else options.filters
    )


def _repeats(variant: Result, kept: list[Result]) -> bool:
    return text_key(variant["text"]) in {text_key(other["text"]) for other in kept}


def _operations(options: AugmentOptions) -> list[Operation]:
    strategies = [STRATEGIES[name] for name in options.strategies]
    return strategies if options.filters == [] else [*strategies, JUDGE]


AUGMENT = Pipeline(AugmentOptions, AugmentResult, _augment, _operations)
