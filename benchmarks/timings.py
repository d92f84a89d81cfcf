"""How long each feature takes through a running gateway.

Usage: python benchmarks/timings.py DATA
"""

import sys
import time
from itertools import pairwise
from pathlib import Path
from statistics import median

from gateway import ask, post, read_csv
from punwright.text import apply_edit

CATEGORIES = [
    *("trees", "sports", "tools", "birds", "cheese", "cities", "flowers", "weapons", "dances"),
    *("kitchen things", "emotions", "musical instruments", "furniture", "dog breeds", "planets"),
    *("clothes", "drinks", "countries", "boats", "games", "names"),
]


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
        "augment": (texts[:3], lambda text: post("augment", texts=[text])),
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


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    rows = read_csv(Path(sys.argv[1]) / "humicroedit/task-1/dev.csv")
    headlines = list(dict.fromkeys(apply_edit(row["original"], row["edit"]).text for row in rows))
    lone_calls(headlines[:30])
