"""What the pun model's screen saves, and what it loses. It needs no running stack.

Usage: python benchmarks/screen.py DATA
"""

import sys
from pathlib import Path

from gateway import SETTINGS
from punwright.lexicon.vectors import WordVectors
from punwright.models.manifest import SCREEN_FOLDER
from punwright.models.store import ModelStore
from punwright_classify.detector import Detector
from punwright_training.datasets import read_funniness_examples, read_texts

if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    data, store = Path(sys.argv[1]), ModelStore(SETTINGS)
    folder, vectors = store.default("pun").folder, WordVectors(store.default("vectors").folder)
    full, screen = (Detector(f, SETTINGS, vectors) for f in (folder, folder / SCREEN_FOLDER))
    files = [data / f"prepared/{n}.jsonl" for n in ("puneval-test", "headlines-test")]
    files += [data / "prepared/catalog-messages.jsonl", Path(__file__).with_name("short-puns.txt")]
    sets = {path.stem: read_texts([path]) for path in files}
    edits = read_funniness_examples(data / "humicroedit/task-1/test.csv")
    sets["edited headlines"] = [example.item.text for example in edits]

    print("| Texts | Count | Settled | Flagged by the full model | Of those, lost |")
    print("|---" * 5 + "|")
    for name, texts in sets.items():
        early, late = screen.find(texts), full.find(texts)
        settled = {text for text, (_, p) in early.items() if p < screen.manifest.threshold}
        flagged = {text for text, (_, p) in late.items() if p >= full.manifest.threshold}
        counts = f"{len(early):,} | {len(settled) / len(early):.0%} | {len(flagged)}"
        print(f"| {name} | {counts} | {len(flagged & settled)} |")
