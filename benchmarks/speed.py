"""Punwright through its gateway, and each alternative, in turn on the same cores.

Usage: python benchmarks/speed.py DATA [ROUNDS [NAME...]]
It needs a running stack, and `pip install litserve nlpaug`.

An alternative that would take minutes runs on a slice of Punwright's texts, another slice each
round, and the two are compared by texts a second. No text is given twice to a generator.
"""

import random
import subprocess
import sys
import time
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
    return {
        "texts": [{"text": text} for text in texts[:5_000]],
        "jokes": [{"text": text} for text in jokes],
        "edits": [{name: r[name] for name in ("original", "edit")} for r in rows.values()][:3_000],
        "pairs": [{"original": t, "candidate": f"Indeed, {t}"} for t in texts[:5_000]],
    }


def rate(run, items, *arguments):
    started = time.perf_counter()
    run(items, *arguments)
    return len(items) / (time.perf_counter() - started)


def job(operation, kind, count, make, their_count, sizes, **options):
    def measure(data, rounds):
        items, run = inputs(data)[kind], make(SETTINGS)
        probe = items[-min(their_count, 2 * max(sizes)) :]
        run(probe[:2], 2)
        size = max(sizes, key=lambda size: rate(run, probe, size)) if sizes[1:] else sizes[0]
        for number in range(rounds):
            ours = items[number * count :][:count] if count * rounds <= len(items) else items
            start = number * their_count if their_count * rounds <= len(ours) else 0
            theirs = rate(run, ours[start : start + their_count], size)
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


def clients(server, their_count):
    def measure(data, rounds):
        texts = [item["text"] for item in inputs(data)["texts"]]
        with serving(server) as url:
            one_text_each(url, texts[-CLIENTS:], CLIENTS)
            for number in range(rounds):
                ours = texts[number * 1_000 :][:1_000]
                theirs = their_count / one_text_each(url, ours[:their_count], CLIENTS)[0]
                yield len(ours) / one_text_each(SETTINGS.base_url, ours, CLIENTS)[0], theirs, ""

    return measure


@contextmanager
def serving(kind):
    (port,) = free_ports(1)
    command = [sys.executable, "-m", "alternatives.servers", kind, str(port)]
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    server = psutil.Popen(command, cwd=Path(__file__).parent, **quiet)
    try:
        while server.poll() is None:
            with suppress(httpx.TransportError):
                if httpx.get(f"http://127.0.0.1:{port}/health", trust_env=False).is_success:
                    break
            time.sleep(0.3)
        yield f"http://127.0.0.1:{port}"
    finally:
        for process in (*server.children(recursive=True), server):
            process.kill()


MEASURES = {
    "classify": job("classify", "texts", 5_000, encoders.bert_pipeline, 160, (4, 8, 16)),
    "classify-onnx": job("classify", "texts", 5_000, encoders.bare_onnx, 1_600, (8, 16, 32, 64)),
    "funniness": job("funniness", "edits", 3_000, encoders.torch_funniness, 160, (4, 8, 16)),
    "filter": job("filter", "pairs", 5_000, encoders.sentence_transformers, 1_600, (16, 32, 128)),
    "back_translation": strategy("back_translation", 8, None, 4, (4,)),
    "paraphrase": strategy("paraphrase", 8, None, 4, (1,)),
    "extend": strategy("extend", 160, None, 32, (16, 32)),
    "contextual": strategy("contextual", 256, generators.nlpaug_contextual, 32, (1, 8, 16)),
    "clients-fastapi": clients("fastapi", 96),
    "clients-litserve": clients("litserve", 1_000),
}

if __name__ == "__main__":
    if len(sys.argv) < 2 or not set(sys.argv[3:]) <= set(MEASURES):
        sys.exit(f"{__doc__}\nNames: {' '.join(MEASURES)}")
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    print("| Work | Punwright, texts/s | Alternative | Its batch | Ratio | Spread |")
    print("|---" * 6 + "|")
    for name in sys.argv[3:] or MEASURES:
        rounds = list(MEASURES[name](Path(sys.argv[1]), int(sys.argv[2]) if sys.argv[2:] else 3))
        ours, theirs, sizes = zip(*rounds, strict=True)
        ratios = [a / b for a, b, _ in rounds]
        rates = f"{median(ours):.3g} | {median(theirs):.3g} | {sizes[0]}"
        print(
            f"| {name} | {rates} | {median(ratios):.2f} | {min(ratios):.2f} to {max(ratios):.2f} |",
            flush=True,
        )
