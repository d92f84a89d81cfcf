"""The study's table and plot."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from statistics import fmean, stdev
from typing import TypedDict

from matplotlib.figure import Figure

_MEASURES = {"accuracy": "Accuracy", "precision": "Precision", "recall": "Recall", "f1": "F1"}


class Fold(TypedDict):
    size: int
    # By test file, with "" for the held-out fold.
    scores: dict[str, dict[str, float]]


def write_report(rows: Mapping[str, Sequence[Fold]], out: Path) -> str:
    """Each figure is the mean over the folds, with their standard deviation."""
    tests = [name for name in rows["none"][0]["scores"] if name]
    columns = {title: ("", measure) for measure, title in _MEASURES.items()}
    columns |= {f"{test}: {_MEASURES[m]}": (test, m) for test in tests for m in ("accuracy", "f1")}

    def spread(folds: Sequence[Fold], title: str) -> tuple[float, float]:
        test, measure = columns[title]
        values = [fold["scores"][test][measure] for fold in folds]
        return fmean(values), stdev(values)

    lines = [["Augmentation", "Training rows", *columns], ["---"] * (2 + len(columns))]
    for name, folds in rows.items():
        figures = ("{:.3f} ± {:.3f}".format(*spread(folds, title)) for title in columns)
        lines.append([name, f"{fmean(fold['size'] for fold in folds):,.0f}", *figures])
    table = "\n".join(f"| {' | '.join(line)} |" for line in lines)
    (out / "results.md").write_text(table + "\n", "utf-8")
    (out / "results.json").write_text(json.dumps(rows, indent=1) + "\n", "utf-8")

    plotted = ["F1", *(f"{test}: Accuracy" for test in tests)]
    figure = Figure((2 + 3.5 * len(plotted), 1.2 + 0.3 * len(rows)), layout="constrained")
    (panels,) = figure.subplots(1, len(plotted), sharey=True, squeeze=False)
    for axes, title in zip(panels, plotted, strict=True):
        means, deviations = zip(*(spread(folds, title) for folds in rows.values()), strict=True)
        axes.axvline(means[0], color="grey", linestyle="--", linewidth=1)
        axes.errorbar(means, list(rows), xerr=deviations, fmt="o", capsize=3)
        axes.set_title(title, fontsize=10, parse_math=False)
    panels[0].invert_yaxis()
    figure.savefig(out / "results.png", dpi=110)
    return table
