"""The published quality figures, through a running gateway.

Usage: python benchmarks/quality.py DATA MEASURE...
"""

import json
import sys
from collections import defaultdict
from pathlib import Path
from statistics import correlation, mean

import pronouncing
from lemminflect import getAllLemmas

from gateway import ask, read_csv, run_job
from punwright.text import apply_edit
from punwright_training.datasets import read_pun_examples, unedited
from punwright_training.metrics import pun_scores, rmse

METHODS = ("aligned", "ngram")


def analyzed(paths):
    examples = [example for path in paths for example in read_pun_examples(path)]
    rows, seconds = run_job("analyze", [{"text": example.text} for example in examples])
    spans = [(row["candidate"]["start"], row["candidate"]["end"]) for row in rows]
    scores = pun_scores(examples, [row["is_pun"] for row in rows], spans)
    return examples, rows, {"results": len(rows), "seconds": seconds, **scores}


def lemmas(word):
    return {word.lower(), *(form for each in getAllLemmas(word.lower()).values() for form in each)}


def puneval(data, split):
    examples, rows, scores = analyzed([data / f"pun_unintended/puneval/{split}.json"])
    puns = [(e, row["candidate"]) for e, row in zip(examples, rows, strict=True) if e.is_pun]
    return scores | {
        "kind": mean(e.heterographic == (c["kind"] == "heterographic") for e, c in puns),
        "target": mean(
            bool(lemmas(e.target) & lemmas(c["target"])) for e, c in puns if e.heterographic
        ),
    }


def lookalikes(data):
    """Jokes whose pun has been taken out, and everyday text."""
    folder = data / "pun_unintended"
    _, _, patterns = analyzed(sorted(folder.glob("punny_pattern/*.json")))
    kinds = [row["type"] for row in json.loads((folder / "pun_break.json").read_text())]
    examples, rows, _ = analyzed([folder / "pun_break.json"])
    right = defaultdict(list)
    for kind, example, row in zip(kinds, examples, rows, strict=True):
        right[kind if kind in ("pos", "neg") else "ruined"].append(example.is_pun == row["is_pun"])
    edits = [
        apply_edit(r["original"], r["edit"]) for r in read_csv(data / "humicroedit/task-1/dev.csv")
    ]
    headlines, _ = run_job(
        "classify", [{"text": text} for text in sorted(set(map(unedited, edits)))]
    )
    return {
        "PunnyPattern accuracy": patterns["accuracy"],
        "PunBreak balanced accuracy": (mean(right["pos"]) + mean(right["ruined"])) / 2,
        "headlines flagged": mean(row["is_pun"] for row in headlines),
    }


def humicroedit(data, split):
    rows, seconds = run_job("funniness", read_csv(data / f"humicroedit/task-1/{split}.csv"))
    error = rmse([float(row["meanGrade"]) for row in rows], [row["score"] for row in rows])
    return {"results": len(rows), "seconds": seconds, "rmse": error}


def hempelmann(data):
    pairs = [
        (r["pun"].lower(), r["target"].lower()) for r in read_csv(data / "hempelmann/pairs.csv")
    ]
    pairs = [pair for pair in pairs if all(map(pronouncing.phones_for_word, pair))]

    def is_found(pun, target, method):
        found = ask("sounds-like", word=pun, limit=10, method=method)["results"]
        return target in [result["word"] for result in found]

    return {"pairs": len(pairs)} | {m: mean(is_found(*pair, m) for pair in pairs) for m in METHODS}


def vitz_winkler(data):
    folder = data / "vitz_winkler"
    added = (folder / "cmudict_missing_words").read_text().splitlines()

    def agreement(path, method):
        rows = read_csv(path)
        query = {"a": path.stem, "method": method, "pronounce": added}
        scores = [ask("similarity", b=row["word"], **query)["score"] for row in rows]
        return correlation(scores, [float(row["obtained"]) for row in rows])

    return {m: mean(agreement(path, m) for path in folder.glob("*.csv")) for m in METHODS}


def battig(data):
    listed = defaultdict(set)
    for row in read_csv(data / "battig/categories.csv"):
        listed[row["category"]].add(row["word"].lower())
    hits = [
        sum(
            result["word"] in words for result in ask("related", category=name, limit=50)["results"]
        )
        for name, words in listed.items()
    ]
    return {"categories": len(listed), "share of the top 50": mean(hits) / 50}


MEASURES = {
    "puneval-val": lambda data: puneval(data, "val"),
    "puneval-test": lambda data: puneval(data, "test"),
    "lookalikes": lookalikes,
    "humicroedit-dev": lambda data: humicroedit(data, "dev"),
    "humicroedit-test": lambda data: humicroedit(data, "test"),
    "hempelmann": hempelmann,
    "vitz-winkler": vitz_winkler,
    "battig": battig,
}

if __name__ == "__main__":
    if len(sys.argv) < 3 or not set(sys.argv[2:]) <= set(MEASURES):
        sys.exit(f"{__doc__}\nMeasures: {' '.join(MEASURES)}")
    for name in sys.argv[2:]:
        figures = MEASURES[name](Path(sys.argv[1]))
        print(f"{name}:", ", ".join(f"{key} {value:.4g}" for key, value in figures.items()))
