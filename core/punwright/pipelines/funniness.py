from punwright.errors import InvalidInput, item_error
from punwright.pipelines.flow import Item, Pipeline, Result, call_one, check_texts
from punwright.schemas.funniness import FunninessOptions, FunninessResult
from punwright.text import apply_edit
from punwright.topology import SCORE


def _check(item: Item) -> Result | None:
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
    lambda items, _: call_one(SCORE, items),
    lambda _: [SCORE],
    layouts=(("original", "edit"), ("text",)),
    check=_check,
)
