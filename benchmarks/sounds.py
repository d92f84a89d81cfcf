"""The published figures on sounds and categories, through a running gateway.

Usage: python benchmarks/sounds.py DATA MEASURE...
"""

import sys
from collections import defaultdict
from pathlib import Path
from statistics import correlation, mean

import pronouncing

from gateway import client, read_csv

METHODS = ("aligned", "ngram")


def hempelmann(data):
    pairs = [
        (r["pun"].lower(), r["target"].lower()) for r in read_csv(data / "hempelmann/pairs.csv")
    ]
    pairs = [pair for pair in pairs if all(map(pronouncing.phones_for_word, pair))]

    def is_found(pun, target, method):
        found = client.sounds_like(pun, limit=10, method=method)
        return target in [result["word"] for result in found]

    return {"pairs": len(pairs)} | {m: mean(is_found(*pair, m) for pair in pairs) for m in METHODS}


def vitz_winkler(data):
    folder = data / "vitz_winkler"
    added = (folder / "cmudict_missing_words").read_text().splitlines()

    def agreement(path, method):
        rows = read_csv(path)
        query = {"a": path.stem, "method": method, "pronounce": added}
        scores = [client.similarity(b=row["word"], **query).score for row in rows]
        return correlation(scores, [float(row["obtained"]) for row in rows])

    return {m: mean(agreement(path, m) for path in folder.glob("*.csv")) for m in METHODS}


def battig(data):
    listed = defaultdict(set)
    for row in read_csv(data / "battig/categories.csv"):
        listed[row["category"]].add(row["word"].lower())
    hits = [
        sum(result["word"] in words for result in client.related(name, limit=50))
        for name, words in listed.items()
    ]
    return {"categories": len(listed), "share of the top 50": mean(hits) / 50}


MEASURES = {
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
