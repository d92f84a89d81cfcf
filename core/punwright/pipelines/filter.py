from punwright.pipelines.flow import Flow, Item, Pipeline, call_one
from punwright.schemas.filter import FilterOptions, FilterResult
from punwright.topology import JUDGE


def _filter(items: list[Item], options: FilterOptions) -> Flow:
    pairs = [{**item, "filters": options.filters} for item in items]
    return call_one(JUDGE, pairs, threshold=options.threshold)


FILTER = Pipeline(
    FilterOptions, FilterResult, _filter, lambda _: [JUDGE], layouts=(("original", "candidate"),)
)
