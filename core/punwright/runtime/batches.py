"""Token sequences in batches of similar length, so that little work goes into padding."""

import math
from bisect import bisect_left
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import Executor

import numpy as np
from numpy.typing import NDArray

# One text for a network: `input_ids`, and any other input with a number per token.
Features = Mapping[str, Sequence[int]]
Batch = dict[str, NDArray[np.int64]]
Outputs = list[NDArray[np.float32]]
Backend = Callable[[Batch], Outputs]


def run_in_batches(
    backend: Backend,
    rows: Sequence[Features],
    pad_id: int,
    max_tokens: int,
    pool: Executor | None = None,
) -> list[Outputs]:
    """Each row's outputs, in the rows' order. An output per token may end in padding."""

    def run(group: list[int]) -> Outputs:
        return backend(pad([rows[index] for index in group], pad_id))

    results: list[Outputs] = [[] for _ in rows]
    groups = list(length_sorted(rows, max_tokens))
    made = pool.map(run, groups) if pool and len(groups) > 1 else map(run, groups)
    for group, outputs in zip(groups, made, strict=True):
        for place, index in enumerate(group):
            results[index] = [output[place] for output in outputs]
    return results


def length_sorted(rows: Sequence[Features], max_tokens: int) -> Iterator[list[int]]:
    """Groups of row numbers, each holding at most `max_tokens` tokens once padded."""
    lengths = [len(row["input_ids"]) for row in rows]
    group: list[int] = []
    # The longest go first, so that the last batch to finish is a small one.
    for index in sorted(range(len(rows)), key=lambda index: -lengths[index]):
        if group and (len(group) + 1) * lengths[group[0]] > max_tokens:
            yield group
            group = []
        group.append(index)
    if group:
        yield group


def paired_budget(rows: Sequence[Features], least: int, most: int) -> int:
    """Tokens per batch, for an even number of batches of one size, so that no core waits."""

    def count(budget: int) -> int:
        return sum(1 for _ in length_sorted(rows, budget))

    wanted = 2 * math.ceil(count(most) / 2)
    return least + bisect_left(range(least, most), True, key=lambda each: count(each) <= wanted)


def pad(rows: Sequence[Features], pad_id: int) -> Batch:
    lengths = np.array([len(row["input_ids"]) for row in rows])
    filled = np.arange(lengths.max()) < lengths[:, None]
    batch = {"attention_mask": filled.astype(np.int64)}
    for name in rows[0]:
        batch[name] = np.full(filled.shape, pad_id if name == "input_ids" else 0, np.int64)
        batch[name][filled] = [value for row in rows for value in row[name]]
    return batch
