"""How long each feature takes through a running gateway.

Usage: python benchmarks/timings.py DATA
"""

import subprocess
import sys
from itertools import pairwise
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from gateway import as_csv, client, read_csv, run_job, seconds
from punwright.text import apply_edit

CATEGORIES = [
    *("trees", "sports", "tools", "birds", "cheese", "cities", "flowers", "weapons", "dances"),
    *("kitchen things", "emotions", "musical instruments", "furniture", "dog breeds", "planets"),
    *("clothes", "drinks", "countries", "boats", "games", "names"),
]


def command(*arguments):
    subprocess.run([sys.executable, "-m", "punwright", *arguments], check=True, capture_output=True)


def many(texts):
    for operation, count in (("analyze", 1_000), ("augment", 24)):
        rate = count / run_job(operation, [{"text": text} for text in texts[:count]])[1]
        print(f"{operation} job, {count:,} texts: {rate:.3g} a second")
    print(f"suggest, 1,000 sentences: {seconds(client.suggest, 'fish', texts[:1_000]):.1f} s")
    with as_csv([{"text": text} for text in texts[:2_000]]) as path:
        taken = seconds(command, "classify", path, "-o", path.with_suffix(".xlsx"))
    print(f"punwright classify FILE, 2,000 texts to a workbook: {taken:.1f} s")


def training(data):
    """One epoch, from the command's start to the saved model."""
    puns, edits = data / "prepared/model-written.tsv", data / "humicroedit/task-1/train.csv"
    for task, rows in (("pun", read_csv(puns, "\t")), ("funniness", read_csv(edits))):
        for count in (24, 800):
            with as_csv(rows[:count]) as path, TemporaryDirectory() as out:
                taken = seconds(command, "train", task, path, "--epochs", "1", "--out", out)
            print(f"punwright train {task}, {count} rows: {taken:.0f} s")


def lone_calls(texts):
    words = sorted({word for text in texts for word in text.lower().split() if word.isalpha()})
    calls = {
        "classify": (texts, client.classify),
        "funniness": (texts, client.funniness),
        "analyze": (texts, client.analyze),
        "filter": (pairwise(texts), lambda pair: client.filter([pair])),
        "augment": (texts[:3], client.augment),
        "suggest, from the stock": (CATEGORIES[:10], client.suggest),
        "suggest, one sentence": (texts[:10], lambda text: client.suggest("fish", text)),
        "sounds-like": (words[::5], client.sounds_like),
        "sounds-like, 500 results": (words[1::5], lambda w: client.sounds_like(w, limit=500)),
        "similarity": (pairwise(words[::5]), lambda pair: client.similarity(*pair)),
        "related": (CATEGORIES, client.related),
        "domains": (CATEGORIES, client.domains),
        "pairs, 500 words a side": (
            pairwise(CATEGORIES),
            lambda p: client.pairs(*p, list_size=500),
        ),
        "punwright --help": (texts[:3], lambda _: command("--help")),
        "punwright classify TEXT": (texts[:3], lambda text: command("classify", text)),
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
    many(headlines[30:])
    training(Path(sys.argv[1]))
