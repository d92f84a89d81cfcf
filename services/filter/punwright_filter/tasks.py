from punwright.handlers import Loaders
from punwright.topology import FILTER_QUEUE, JUDGE
from punwright_filter.service import FilterService

LOADERS: Loaders = {FILTER_QUEUE: lambda store: {JUDGE: FilterService(store).judge}}
