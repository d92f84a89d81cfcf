"""The table in which IBEN's paper tries each part alone, on edited and on original headlines."""

from collections.abc import Iterator
from pathlib import Path

from punwright.models.manifest import IbenShape
from punwright.models.store import ModelStore
from punwright_training.cells import Cells
from punwright_training.corpus import read_corpus
from punwright_training.datasets import read_funniness_examples
from punwright_training.iben.fitting import error, fit
from punwright_training.iben.train import Parts
from punwright_training.options import TrainOptions


def run_ablation(options: TrainOptions, test: Path, store: ModelStore) -> str:
    corpus = read_corpus(read_funniness_examples, options)
    dev = [example for part in corpus.dev.values() for example in part]
    tested = read_funniness_examples(test, options.columns)
    parts = Parts(options.recipe, store)
    cells = Cells(options.out, corpus.fingerprint(options.recipe, tested))
    rows: dict[str, list[str]] = {}
    for edited in (True, False):
        train, tuning, final = (
            parts.graded(examples, edited=edited) for examples in (corpus.examples, dev, tested)
        )
        for name, shape in _shapes(parts.whole_shape(train), parts):
            title = f"{name}, {'edited' if edited else 'original'} headlines"
            if (cell := cells.get(title)) is None:
                tables = [parts.tables[vectors] for vectors in shape.vectors]
                model, _ = fit(shape, tables, train, tuning, options.recipe)
                cell = cells.put(title, error(model, shape, tables, final))
            rows.setdefault(name, []).append(f"{cell:.4f}")
    lines = [f"| {name} | {' | '.join(errors)} |" for name, errors in rows.items()]
    table = "\n".join(["| Model | RMSE, edited | RMSE, original |", "|---|---|---|", *lines])
    (options.out / "ablation.md").write_text(table + "\n", "utf-8")
    return table


def _shapes(whole: IbenShape, parts: Parts) -> Iterator[tuple[str, IbenShape]]:
    """More and more vector sets, the last with the convolution; then the outermost layers."""
    for count in range(1, len(whole.vectors) + 1):
        names, is_last = whole.vectors[:count], count == len(whole.vectors)
        changes = {
            "layers": [],
            "vectors": names,
            "vector_width": sum(parts.tables[name].matrix.shape[1] for name in names),
            "recurrent": not is_last,
            "convolution": is_last,
        }
        kind = "CNN" if is_last else "Bi-GRU"
        yield f"{' + '.join(names)}, {kind}", whole.model_copy(update=changes)
    for count in (2, 4):
        layers = sorted({*whole.layers[:count], *whole.layers[-count:]})
        shape = whole.model_copy(update={"layers": layers, "vectors": []})
        yield f"Layers {', '.join(map(str, layers))}, Bi-GRU", shape
