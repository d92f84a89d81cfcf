"""The calls that take a list. A list of any length will do, and a lone text counts as a list."""

import json
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from pydantic import BaseModel

from punwright.client.steps import Exchange, Results, Steps, checked, fetch
from punwright.console import progress_bar
from punwright.schemas.analyze import AnalyzeRequest, AnalyzeResponse, AnalyzeResult
from punwright.schemas.augment import AugmentRequest, AugmentResponse, AugmentResult, StrategyName
from punwright.schemas.classify import ClassifyRequest, ClassifyResponse, ClassifyResult
from punwright.schemas.common import ItemError
from punwright.schemas.filter import FilterName, FilterRequest, FilterResponse, FilterResult
from punwright.schemas.funniness import FunninessRequest, FunninessResponse, FunninessResult
from punwright.schemas.rank import RankRequest, RankResponse, RankResult
from punwright.schemas.suggest import Suggestion, SuggestRequest, SuggestResponse

# Items per request: well within the limits, and few enough for a progress bar to move.
_PART, _SLOW_PART = 512, 20


def classify(
    texts: Iterable[str],
    *,
    explain: bool = False,
    model: str | None = None,
    threshold: float | None = None,
) -> Steps[Results[ClassifyResult | ItemError]]:
    """Say whether each text is a pun, and which word carries it."""
    options = {"explain": explain, "model": model, "threshold": threshold}
    return _in_parts(
        "classify", ClassifyRequest, ClassifyResponse, {"texts": _texts(texts)}, options
    )


def analyze(texts: Iterable[str]) -> Steps[Results[AnalyzeResult | ItemError]]:
    """Detect, locate and explain each text's pun, and score how funny it is."""
    return _in_parts("analyze", AnalyzeRequest, AnalyzeResponse, {"texts": _texts(texts)}, {})


def funniness(
    items: Iterable[str | Mapping[str, str]], *, model: str | None = None
) -> Steps[Results[FunninessResult | ItemError]]:
    """Score texts, or `{"original", "edit"}` headlines, from 0 to 3."""
    given = [{"text": item} if isinstance(item, str) else item for item in _texts(items)]
    lists = {"items": given}
    return _in_parts("funniness", FunninessRequest, FunninessResponse, lists, {"model": model})


def rank(
    items: Iterable[Mapping[str, Any]], *, model: str | None = None
) -> Steps[Results[RankResult | ItemError]]:
    """For each `{"original", "edits"}` or `{"candidates"}`, say which is the funniest."""
    lists = {"items": _texts(items)}
    return _in_parts("rank", RankRequest, RankResponse, lists, {"model": model}, _SLOW_PART)


def augment(
    texts: Iterable[str],
    *,
    strategies: Sequence[StrategyName] | None = None,
    n: int | None = None,
    seed: int | None = None,
    protect: Sequence[str] | None = None,
    filters: Sequence[FilterName] | None = None,
    pun_words: Iterable[str | None] | None = None,
    **more: Any,
) -> Steps[Results[AugmentResult | ItemError]]:
    """Make variants of each text that keep its joke."""
    lists = {"texts": _texts(texts)}
    if pun_words is not None:
        lists["pun_words"] = [word or None for word in _texts(pun_words)]
    more |= {"strategies": strategies, "n": n, "seed": seed, "protect": protect, "filters": filters}
    return _in_parts("augment", AugmentRequest, AugmentResponse, lists, more, _SLOW_PART)


def filter_pairs(
    pairs: Iterable[tuple[str, str] | Mapping[str, str]],
    *,
    filters: Sequence[FilterName] | None = None,
    threshold: float | None = None,
    model: str | None = None,
) -> Steps[Results[FilterResult | ItemError]]:
    """Say whether each candidate is a usable variant of its original."""
    given = [p if isinstance(p, Mapping) else {"original": p[0], "candidate": p[1]} for p in pairs]
    options = {"filters": filters, "threshold": threshold, "model": model}
    return _in_parts("filter", FilterRequest, FilterResponse, {"pairs": given}, options)


def suggest(
    topic: str, texts: Iterable[str] | None = None, *, limit: int | None = None
) -> Steps[list[Suggestion]]:
    """Make puns on a topic, out of your sentences or out of well-known phrases."""
    given = None if texts is None else _texts(texts)
    request = checked(SuggestRequest, topic=topic, texts=given, limit=limit)
    return (yield from fetch(SuggestResponse, _post("suggest", request))).results


def _texts(items: Iterable[Any]) -> list[Any]:
    """A data frame's missing values come as None or NaN, and get an error in their slots."""
    given = [items] if isinstance(items, str | Mapping) else items
    return [
        "" if item is None or (isinstance(item, float) and item != item) else item for item in given
    ]


def _in_parts(
    call: str,
    request: type[BaseModel],
    response: type[Any],
    lists: Mapping[str, list[Any]],
    options: Mapping[str, Any],
    size: int = _PART,
) -> Steps[Results[Any]]:
    total, results = max(map(len, lists.values())), Results[Any]()
    # All are checked first, so that a late mistake loses no work.
    parts = [
        checked(request, **{n: each[start : start + size] for n, each in lists.items()}, **options)
        for start in range(0, total, size)
    ]
    with progress_bar(shown=len(parts) > 1) as bar:
        line = bar.add_task(call, total=total)
        for part in parts:
            answer = yield from fetch(response, _post(call, part))
            results += answer.results
            names = answer.model_dump(include={"model", "models"})
            results.models = (
                [names["model"]] if "model" in names else [*names.get("models", {}).values()]
            )
            bar.update(line, completed=len(results))
    return results


def _post(call: str, request: BaseModel) -> Exchange:
    # httpx's own encoder refuses half a surrogate pair, which should fail only its item.
    body = json.dumps(request.model_dump(exclude_unset=True))
    headers = {"Content-Type": "application/json"}
    return Exchange("POST", f"/v1/{call}", {"content": body, "headers": headers})
