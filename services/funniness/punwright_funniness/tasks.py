from punwright.handlers import Loaders
from punwright.topology import FUNNINESS_QUEUE, SCORE
from punwright_funniness.service import FunninessService

LOADERS: Loaders = {FUNNINESS_QUEUE: lambda store: {SCORE: FunninessService(store).score}}
