"""Scoring with IBEN."""

import os
from functools import cache
from pathlib import Path

from punwright.errors import item_error
from punwright.handlers import Result
from punwright.lexicon.vectors import WordVectors
from punwright.models.catalog import named
from punwright.models.entry import Entry
from punwright.models.manifest import Manifest
from punwright.models.store import ModelStore
from punwright.runtime.encoder import Encoder
from punwright.settings import Settings
from punwright.text import apply_edit
from punwright_funniness.features import HIGHEST, LOWEST
from punwright_funniness.iben.inputs import (
    LENGTH,
    content_words,
    encoder_entry,
    pooled_layers,
    word_vectors,
)


def fetch_parts(store: ModelStore) -> None:
    for model in store.served("iben"):
        for entry in _parts(Manifest.read(model.folder, "iben"), store.settings):
            store.fetch(entry)


class IbenService:
    def __init__(self, store: ModelStore) -> None:
        os.environ["KERAS_BACKEND"] = "torch"
        # The Keras part is tiny. The encoder chooses its own device.
        os.environ["KERAS_TORCH_DEVICE"] = "cpu"
        from punwright_funniness.iben.model import load

        @cache
        def open_encoder(folder: Path) -> Encoder:
            return Encoder(folder, store.settings)

        self._models = {}
        for model in store.served("iben"):
            manifest = Manifest.read(model.folder, "iben")
            assert manifest.iben is not None
            encoder, *tables = (store.fetch(e).folder for e in _parts(manifest, store.settings))
            parts = open_encoder(encoder), list(map(WordVectors, tables))
            self._models[model.name] = load(manifest.iben, model.folder), manifest.iben, *parts

    def score(self, items: list[dict[str, str]], model: str) -> list[Result]:
        import torch

        from punwright_funniness.iben.model import chosen_layers

        network, shape, encoder, tables = self._models[model]
        texts = [content_words(i["text"] if "text" in i else apply_edit(**i).text) for i in items]
        scores = []
        if fitting := [words for words in texts if len(words) <= LENGTH]:
            inputs = {
                "layers": chosen_layers(shape, pooled_layers(encoder, fitting)),
                "words": word_vectors(tables, fitting),
            }
            with torch.no_grad():
                scores = network(inputs, training=False)[:, 0].clip(LOWEST, HIGHEST).tolist()
        remaining = iter(scores)
        too_long = item_error("too_long", f"IBEN reads at most {LENGTH} words besides stop words")
        return [
            {"score": round(next(remaining), 4)} if len(words) <= LENGTH else too_long
            for words in texts
        ]


def _parts(manifest: Manifest, settings: Settings) -> list[Entry]:
    assert manifest.iben is not None
    vectors = (named(settings, "vectors", name) for name in manifest.iben.vectors)
    return [encoder_entry(settings, manifest.encoder, manifest.revision), *vectors]
