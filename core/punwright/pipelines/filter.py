from punwright.pipelines.flow import Flow, Item, Pipeline, call_one
from punwright.pipelines.pun_words import Located, locate
from punwright.schemas.filter import FilterOptions, FilterResult
from punwright.topology import DETECT, JUDGE


def _filter(items: list[Item], options: FilterOptions) -> Flow:
    located = [Located()] * len(items)
    if "pun_kept" in options.filters:
        given = [item.get("pun_word") for item in items]
        located = yield from locate([item["original"] for item in items], given)
    pairs = [
        {**item, "filters": options.filters, "pun_word": pun.word_in(item["original"])}
        for item, pun in zip(items, located, strict=True)
    ]
    return (yield from call_one(JUDGE, pairs, threshold=options.threshold))


FILTER = Pipeline(
    FilterOptions,
    FilterResult,
    _filter,
    lambda options: [JUDGE, DETECT] if "pun_kept" in options.filters else [JUDGE],
    layouts=(("original", "candidate"),),
    optional=("pun_word",),
)
