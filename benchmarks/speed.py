"""Punwright through its gateway, and each alternative, in turn on the same cores.

Usage: python benchmarks/speed.py DATA [ROUNDS [NAME...]]
It needs a running stack, and `pip install litserve nlpaug`.

An alternative that would take minutes runs on a slice of Punwright's texts, another slice each
round, and the two are compared by texts a second. Punwright keeps no results between calls.
"""

import random
import subprocess
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from statistics import median

import httpx
import psutil
from alternatives import encoders, generators
from load import one_text_each
from transformers.utils import logging

from gateway import SETTINGS, read_csv, run_job
from punwright.launcher.ports import free_ports
from punwright.text import apply_edit
from punwright_training.datasets import read_pun_examples

CLIENTS = 32


@cache
def inputs(data):
    """Texts that no shipped model was trained on. No pair shares a text with another."""
    tables = (read_csv(data / f"humicroedit/task-1/{split}.csv") for split in ("test", "dev"))
    rows = {apply_edit(r["original"], r["edit"]).text: r for table in tables for r in table}
    jokes = [e.text for e in read_pun_examples(data / "pun_unintended/puneval/test.json")]
    texts = [*jokes, *rows]
    random.Random(0).shuffle(texts)
    random.Random(0).shuffle(jokes)
    return {
        "texts": [{"text": text} for text in texts[:5_000]],
        "jokes": [{"text": text} for text in jokes],
        "edits": [{name: r[name] for name in ("original", "edit")} for r in rows.values()][:3_000],
        "pairs": [{"original": t, "candidate": f"Indeed, {t}"} for t in texts[:5_000]],
    }


def rotated(items, start):
    return items[start % len(items) :] + items[: start % len(items)]


def rate(run, items, *arguments):
    started = time.perf_counter()
    run(items, *arguments)
    return len(items) / (time.perf_counter() - started)


def job(operation, kind, count, make, their_count, sizes, **options):
    def measure(data, rounds):
        items, run = inputs(data)[kind], make(SETTINGS)
        probe = items[-max(their_count // 2, max(sizes)) :]
        run(probe[:2], 2)
        size = max(sizes, key=lambda size: rate(run, probe, size)) if sizes[1:] else sizes[0]
        for number in range(rounds):
            ours = rotated(items, number * count)[:count]
            theirs = rate(run, rotated(ours, number * their_count)[:their_count], size)
            yield len(ours) / run_job(operation, ours, **options)[1], theirs, size

    return measure


def strategy(name, count, make, their_count, sizes):
    """With no pun protection and no filter, since the alternatives have neither."""
    options = {"strategies": [name], "protect_pun": False, "filters": []}
    return job(
        "augment",
        "jokes",
        count,
        make or generators.with_generate(name),
        their_count,
        sizes,
        **options,
    )


def clients(server, their_count, *settings):
    def measure(data, rounds):
        texts = [item["text"] for item in inputs(data)["texts"]]

        def probe(setting):
            with serving(server, *setting) as (url, _):
                return one_text_each(url, texts[-their_count // 2 :], CLIENTS)[0]

        best = min(settings, key=probe) if settings else ()
        with serving(server, *best) as (url, processes):
            for number in range(rounds):
                ours = texts[number * 1_000 :][:1_000]
                theirs = their_count / one_text_each(url, ours[:their_count], CLIENTS)[0]
                # LitServe polls while idle, on the cores that Punwright is about to use.
                for process in processes:
                    process.suspend()
                yield len(ours) / one_text_each(SETTINGS.base_url, ours, CLIENTS)[0], theirs, best
                for process in processes:
                    process.resume()

    return measure


@contextmanager
def serving(kind, *setting):
    (port,) = free_ports(1)
    command = [sys.executable, "-m", "alternatives.servers", kind, *map(str, (port, *setting))]
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    server = psutil.Popen(command, cwd=Path(__file__).parent, **quiet)
    try:
        while server.poll() is None:
            with suppress(httpx.TransportError):
                if httpx.get(f"http://127.0.0.1:{port}/health", trust_env=False).is_success:
                    break
            time.sleep(0.3)
        one_text_each(url := f"http://127.0.0.1:{port}", ["Warm up"] * CLIENTS, CLIENTS)
        yield url, [server, *server.children(recursive=True)]
    finally:
        for process in (*server.children(recursive=True), server):
            process.kill()


MEASURES = {
    "classify": job("classify", "texts", 5_000, encoders.bert_pipeline, 240, (2, 4, 8, 16)),
    "classify-onnx": job("classify", "texts", 5_000, encoders.bare_onnx, 2_400, (8, 16, 32, 64)),
    # The screen's worst case: it settles few of these.
    "jokes-onnx": job("classify", "jokes", 1_341, encoders.bare_onnx, 1_341, (8, 16, 32)),
    "funniness": job("funniness", "edits", 3_000, encoders.torch_funniness, 240, (4, 8, 16)),
    "filter": job("filter", "pairs", 5_000, encoders.sentence_transformers, 1_000, (16, 32, 128)),
    "back_translation": strategy("back_translation", 48, None, 16, (8, 16)),
    # A T5 stand-in has bans for each text, so neither side can put two texts in one batch.
    "paraphrase": strategy("paraphrase", 36, None, 9, (1,)),
    "extend": strategy("extend", 384, None, 64, (16, 32, 64)),
    "contextual": strategy("contextual", 440, generators.nlpaug_contextual, 64, (1, 8, 16)),
    "clients-fastapi": clients("fastapi", 160),
    # Its largest batch, and its number of workers.
    "clients-litserve": clients("litserve", 1_000, (32, 1), (16, 1), (16, 2), (8, 2)),
}


def report(name, data, count):
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    rounds = list(MEASURES[name](data, count))
    ours, theirs, sizes = zip(*rounds, strict=True)
    ratios = [a / b for a, b, _ in rounds]
    rates = f"{median(ours):.3g} | {median(theirs):.3g} | {sizes[0]}"
    return f"| {name} | {rates} | {median(ratios):.2f} | {min(ratios):.2f} to {max(ratios):.2f} |"


if __name__ == "__main__":
    if len(sys.argv) < 2 or not set(sys.argv[3:]) <= set(MEASURES):
        sys.exit(f"{__doc__}\nNames: {' '.join(MEASURES)}")
    print("| Work | Punwright, texts/s | Alternative | Its batch | Ratio | Spread |")
    print("|---" * 6 + "|")
    data, count = Path(sys.argv[1]), int(sys.argv[2]) if sys.argv[2:] else 3
    # A process for each, since the threads that one alternative leaves behind slow the next.
    with ProcessPoolExecutor(1, max_tasks_per_child=1) as pool:
        for name in sys.argv[3:] or MEASURES:
            print(pool.submit(report, name, data, count).result(), flush=True)
