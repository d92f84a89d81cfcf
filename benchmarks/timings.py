"""How long each feature takes through a running gateway, and plain torch beside it.

Usage: python benchmarks/timings.py DATA
"""

import sys
import time
from itertools import pairwise
from pathlib import Path
from statistics import median

from sentence_transformers import SentenceTransformer
from transformers import pipeline

from gateway import ask, post, read_csv, run_job
from punwright.text import apply_edit

CATEGORIES = [
    *("trees", "sports", "tools", "birds", "cheese", "cities", "flowers", "weapons", "dances"),
    *("kitchen things", "emotions", "musical instruments", "furniture", "dog breeds", "planets"),
    *("clothes", "drinks", "countries", "boats", "games", "names"),
]
ROUNDS = 3


def seconds(work, *arguments, **options):
    started = time.perf_counter()
    work(*arguments, **options)
    return time.perf_counter() - started


def lone_calls(texts):
    words = sorted({word for text in texts for word in text.lower().split() if word.isalpha()})
    calls = {
        "classify": (texts, lambda text: post("classify", texts=[text])),
        "funniness": (texts, lambda text: post("funniness", items=[{"text": text}])),
        "analyze": (texts, lambda text: post("analyze", texts=[text])),
        "filter": (
            pairwise(texts),
            lambda p: post("filter", pairs=[{"original": p[0], "candidate": p[1]}]),
        ),
        "augment": (texts[:10], lambda text: post("augment", texts=[text])),
        "sounds-like": (words[::5], lambda word: ask("sounds-like", word=word)),
        "related": (CATEGORIES, lambda name: ask("related", category=name)),
        "domains": (CATEGORIES, lambda name: ask("domains", category=name)),
        "pairs, 500 words a side": (
            pairwise(CATEGORIES),
            lambda pair: ask("pairs", left=pair[0], right=pair[1], list_size=500),
        ),
    }
    for name, (inputs, call) in calls.items():
        times = [1000 * seconds(call, each) for each in inputs]
        print(f"{name}: median {median(times):.0f} ms, slowest {max(times):.0f} ms")


def side_by_side(name, count, ours, theirs):
    rounds = [(seconds(ours), seconds(theirs)) for _ in range(ROUNDS)]
    ratios = sorted(other / own for own, other in rounds)
    rate = count / median(own for own, _ in rounds)
    print(f"{name}: {rate:.0f} rows/s, {median(ratios):.1f}x ({ratios[0]:.1f} to {ratios[-1]:.1f})")


def jobs(texts):
    # Only its speed is used, so the pipeline's head needs no training.
    classifier = pipeline("text-classification", "FacebookAI/roberta-base", device="cpu")
    side_by_side(
        "classify job against a transformers pipeline",
        len(texts),
        lambda: run_job("classify", [{"text": text} for text in texts]),
        lambda: classifier(texts, batch_size=16),
    )
    pairs = list(zip(texts[::2], texts[1::2], strict=True))
    embedder = SentenceTransformer("sentence-transformers/all-MiniLM-L6-v2", device="cpu")
    side_by_side(
        "filter job against sentence-transformers",
        len(pairs),
        lambda: run_job("filter", [{"original": a, "candidate": b} for a, b in pairs]),
        lambda: embedder.encode(texts),
    )


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    rows = read_csv(Path(sys.argv[1]) / "humicroedit/task-1/dev.csv")
    headlines = list(dict.fromkeys(apply_edit(row["original"], row["edit"]).text for row in rows))
    lone_calls(headlines[:50])
    jobs(headlines[50:1050])
