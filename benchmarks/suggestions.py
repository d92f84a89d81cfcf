"""The share of suggestions that work as puns.

Usage: python benchmarks/suggestions.py
suggestions.tsv has model-labelled ratings: 1 if the original phrase can be heard in the pun and the
new word calls the topic to mind. Suggestions without a rating are printed, to be added there.
"""

import csv
from pathlib import Path

from gateway import client

# None of these was looked at while the service was tuned.
TOPICS = [
    *("birds", "horses", "fruit", "vegetables", "wine", "chocolate", "pizza", "tea", "golf"),
    *("football", "hair", "teeth", "shoes", "flowers", "weather", "cars", "boats", "money"),
    *("insects", "christmas"),
]

with Path(__file__).with_suffix(".tsv").open(encoding="utf-8") as file:
    ratings = {
        (r["topic"], r["pun"]): int(r["works"]) for r in csv.DictReader(file, delimiter="\t")
    }
puns = [(topic, each.text) for topic in TOPICS for each in client.suggest(topic, limit=10)]
for pun in puns:
    if pun not in ratings:
        print(*pun, sep="\t")
rated = [ratings[pun] for pun in puns if pun in ratings]
print(
    f"{sum(rated)} of {len(rated)} rated suggestions work; {len(puns) - len(rated)} have no rating"
)
