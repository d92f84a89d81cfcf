from punwright.errors import InvalidInput, item_error
from punwright.handlers import Result
from punwright.models.entry import is_iben
from punwright.pipelines.flow import Item, Pipeline, call_one, check_texts
from punwright.schemas.funniness import FunninessOptions, FunninessResult
from punwright.text import apply_edit
from punwright.topology import SCORE, SCORE_WITH_IBEN, Operation


def scorer(options: FunninessOptions) -> Operation:
    return SCORE_WITH_IBEN if is_iben(options.model) else SCORE


def check_scorable(item: Item) -> Result | None:
    if error := check_texts(item):
        return error
    try:
        if "original" in item:
            apply_edit(**item)
    except InvalidInput as problem:
        return item_error("invalid", str(problem))
    return None


FUNNINESS = Pipeline(
    FunninessOptions,
    FunninessResult,
    lambda items, options: call_one(scorer(options), items),
    lambda options: [scorer(options)],
    layouts=(("original", "edit"), ("text",)),
    check=check_scorable,
    result_bytes=lambda *_: 20,
)
