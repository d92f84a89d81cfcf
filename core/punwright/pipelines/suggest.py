"""The phonetic service proposes swaps, and the pun and funniness models rank them."""

from collections import Counter

from punwright.handlers import Result
from punwright.pipelines.flow import Call, Flow, call_one, first_error
from punwright.schemas.suggest import SuggestRequest
from punwright.text import fold, is_unicode
from punwright.topology import DETECT, SCORE, SWAPS

SUGGEST_OPERATIONS = (SWAPS, DETECT, SCORE)

_SPARE_SWAPS = 30
# The share of a score that each model decides. Both learned from longer texts than most of these.
_PUN_SHARE, _FUNNY_SHARE = 0.2, 0.1
_FUNNY_ENOUGH = 1.2
# A score is multiplied by these for each better suggestion with the same word, or the same source.
_SAME_WORD, _SAME_SOURCE = 0.6, 0.8


def suggestions(request: SuggestRequest) -> Flow:
    texts = request.texts and list(filter(is_unicode, request.texts))
    query = {"topic": request.topic, "texts": texts or None, "limit": request.limit + _SPARE_SWAPS}
    (found,) = yield from call_one(SWAPS, [query])
    if "error" in found:
        return [found]
    swaps = found["swaps"]
    verdicts, grades = yield [
        Call(DETECT, [swap["text"] for swap in swaps]),
        Call(SCORE, [{"text": swap["text"]} for swap in swaps]),
    ]
    scored = [
        {**swap, "score": swap["score"] * _approval(verdict, grade)}
        for swap, verdict, grade in zip(swaps, verdicts, grades, strict=True)
    ]
    return [{"results": varied(scored)[: request.limit]}]


def _approval(verdict: Result, grade: Result) -> float:
    if first_error(verdict, grade):
        return 1 - _PUN_SHARE - _FUNNY_SHARE
    doubt = _PUN_SHARE * (1 - verdict["probability"])
    return float(1 - doubt - _FUNNY_SHARE * max(1 - grade["score"] / _FUNNY_ENOUGH, 0))


def varied(swaps: list[Result]) -> list[Result]:
    """Best first, once each has paid for what it shares with better ones."""
    words: Counter[str] = Counter()
    sources: Counter[str] = Counter()
    results = []
    for swap in sorted(swaps, key=lambda swap: -swap["score"]):
        word, source = fold(swap["word"]).removesuffix("s"), swap["original"]
        score = swap["score"] * _SAME_WORD ** words[word] * _SAME_SOURCE ** sources[source]
        results.append({**swap, "score": round(score, 4)})
        words[word] += 1
        sources[source] += 1
    return sorted(results, key=lambda swap: -swap["score"])
