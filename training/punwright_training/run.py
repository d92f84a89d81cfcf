"""Choosing what to train. Each choice imports only its own libraries."""

from punwright.models.store import ModelStore
from punwright_training.datasets import read_texts
from punwright_training.options import TrainOptions


def run(task: str, options: TrainOptions, store: ModelStore, *, english: bool) -> None:
    as_published = options.recipe.as_published
    if task == "funniness" and as_published:
        from punwright_training.iben.train import train_iben

        return train_iben(options, store)

    from punwright_training.everyday import everyday_texts
    from punwright_training.loop import train

    everyday = read_texts(options.plain, options.columns)
    if english and not as_published:
        everyday += everyday_texts(store)
    if task == "funniness":
        from punwright_training.funniness import FunninessTask

        return train(FunninessTask(everyday), options)

    from punwright_training.pun import PaperTask, PunTask

    train(PaperTask() if as_published else PunTask(everyday, store if english else None), options)
