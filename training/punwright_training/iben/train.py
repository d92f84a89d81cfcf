"""IBEN from files to a model's folder."""

import shutil
from collections.abc import Sequence
from pathlib import Path

from punwright.console import say
from punwright.errors import InvalidInput
from punwright.lexicon.vectors import WordVectors
from punwright.models.catalog import named
from punwright.models.manifest import IbenShape, Manifest
from punwright.models.store import ModelStore
from punwright_funniness.iben.inputs import LENGTH, content_words, encoder_entry
from punwright_training.card import claim_folder, write_card
from punwright_training.corpus import read_corpus
from punwright_training.datasets import read_funniness_examples
from punwright_training.examples import FunninessExample
from punwright_training.iben.features import LayerFeatures
from punwright_training.iben.fitting import Graded, error, fit
from punwright_training.options import IbenRecipe, Recipe, TrainOptions
from punwright_training.seen import write_seen


class Parts:
    """The frozen encoder and the word vectors of a recipe, fetched if need be."""

    def __init__(self, recipe: Recipe, store: ModelStore) -> None:
        assert isinstance(recipe, IbenRecipe)
        self._settings = store.settings
        self.source = (
            str(Path(recipe.encoder).resolve()) if Path(recipe.encoder).is_dir() else recipe.encoder
        )
        self.entry = encoder_entry(store.settings, self.source)
        entries = [named(store.settings, "vectors", name) for name in recipe.vectors]
        self.tables = {entry.name: WordVectors(store.fetch(entry).folder) for entry in entries}
        self._encoder = store.fetch(self.entry)

    def graded(self, examples: Sequence[FunninessExample], *, edited: bool = True) -> Graded:
        rows = [(content_words(e.texts[0 if edited else -1]), e.grade) for e in examples]
        if not (fitting := [row for row in rows if len(row[0]) <= LENGTH]):
            raise InvalidInput(f"every text has over {LENGTH} words")
        if len(fitting) < len(rows):
            say(f"Skipping {len(rows) - len(fitting):,} texts of over {LENGTH} words.")
        texts, grades = [words for words, _ in fitting], [grade for _, grade in fitting]
        return Graded(texts, grades, LayerFeatures(texts, self._encoder, self._settings))

    def whole_shape(self, data: Graded) -> IbenShape:
        # An odd layer out is the lowest.
        return IbenShape(
            layers=list(range(1 + data.layers.layers % 2, data.layers.layers + 1)),
            layer_width=data.layers.width,
            vectors=list(self.tables),
            vector_width=sum(table.matrix.shape[1] for table in self.tables.values()),
        )


def train_iben(options: TrainOptions, store: ModelStore) -> None:
    from punwright_funniness.iben.model import save_weights

    corpus = read_corpus(read_funniness_examples, options)
    parts = Parts(options.recipe, store)
    scratch = claim_folder(options.out, corpus.fingerprint(options.recipe))
    train = parts.graded(corpus.examples)
    dev = parts.graded([example for part in corpus.dev.values() for example in part])
    shape, tables = parts.whole_shape(train), list(parts.tables.values())
    model, epoch = fit(shape, tables, train, dev, options.recipe, scratch)

    save_weights(model, options.out)
    revision = parts.entry.revision
    Manifest(task="iben", encoder=parts.source, revision=revision, iben=shape).write(options.out)
    write_seen(options.out, corpus.texts)
    what = f"IBEN over `{parts.source}` and the vectors {', '.join(shape.vectors)}."
    scores = {"rmse": error(model, shape, tables, dev)}
    write_card("funniness", what, options, corpus, epoch, scores)
    shutil.rmtree(scratch)
    say(f"The model is in {options.out}.")
