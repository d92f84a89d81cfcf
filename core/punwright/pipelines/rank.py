"""Which of several edits of a headline is the funniest."""

from itertools import islice

from punwright.handlers import Result
from punwright.pipelines.flow import Flow, Item, Pipeline, call_one, first_error
from punwright.pipelines.funniness import check_scorable, scorer
from punwright.schemas.funniness import FunninessOptions
from punwright.schemas.rank import RankResult

PAIR_COLUMNS = ("original1", "edit1", "original2", "edit2")


def _candidates(item: Item) -> list[Item]:
    """From a request, or from a row in either of Humicroedit's layouts."""
    if "candidates" in item:
        return list(item["candidates"])
    if "original" in item:
        return [item]
    return [{"original": item[f"original{n}"], "edit": item[f"edit{n}"]} for n in (1, 2)]


def _rank(items: list[Item], options: FunninessOptions) -> Flow:
    groups = list(map(_candidates, items))
    scored = iter((yield from call_one(scorer(options), [c for group in groups for c in group])))
    return [_ranking(list(islice(scored, len(group)))) for group in groups]


def _ranking(results: list[Result]) -> Result:
    if error := first_error(*results):
        return error
    scores = [result["score"] for result in results]
    return {"funniest": scores.index(max(scores)) + 1, "scores": scores}


RANK = Pipeline(
    FunninessOptions,
    RankResult,
    _rank,
    lambda options: [scorer(options)],
    layouts=(PAIR_COLUMNS, ("original", "edit")),
    check=lambda item: next(filter(None, map(check_scorable, _candidates(item))), None),
    result_bytes=lambda *_: 50,
)
