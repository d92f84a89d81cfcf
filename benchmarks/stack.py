"""What the stack itself costs: its start, its memory, its delay, and jobs of growing size.

Usage: python benchmarks/stack.py DATA [ROWS...]
It starts a stack of its own, so none may be running.
"""

import signal
import subprocess
import sys
import threading
import time
from pathlib import Path
from statistics import median, quantiles

import psutil
from load import one_text_each

from gateway import SETTINGS, as_csv, client, seconds
from punwright.models.store import ModelStore
from punwright.queue.connection import connect
from punwright_classify.service import ClassifyService
from punwright_training.datasets import read_texts


def memory(launcher):
    sizes = [each.memory_full_info() for each in (launcher, *launcher.children(recursive=True))]
    resident, shared = (sum(getattr(s, kind) for s in sizes) / 1e9 for kind in ("rss", "pss"))
    return f"{resident:.1f} GB resident, {shared:.1f} GB with shared pages counted once"


def overhead(texts):
    """A text through the gateway, less the worker's own function; and a bare Celery round trip."""
    from alternatives.echo import round_trip

    def after_a_pause(work, *arguments, **options):
        time.sleep(0.02)
        return seconds(work, *arguments, **options)

    service, gaps, echoes = ClassifyService(ModelStore(SETTINGS)), [], []
    with round_trip() as echo:
        for text in texts:
            direct = after_a_pause(service.detect, [text], "pun-roberta", screen=True)
            echoes.append(after_a_pause(echo, text))
            time.sleep(0.02)
            gaps.append(one_text_each(SETTINGS.base_url, [text], 1)[1][0] - direct)
    return 1000 * median(gaps), 1000 * median(echoes)


def wait_behind_a_job(texts):
    with as_csv([{"text": text} for text in texts]) as path:
        job = client.submit(path, "classify")
    times = one_text_each(SETTINGS.base_url, texts[:30], 1)[1]
    assert not client.job(job).is_over
    client.delete(job)
    return quantiles(times, n=20, method="inclusive")[-1]


def large_job(gateway, rows):
    """`filter` has the quickest model, so the job's own cost shows most there."""
    peak, finished = [0], threading.Event()

    def watch():
        while not finished.wait(0.05):
            peak[0] = max(peak[0], gateway.memory_info().rss)

    threading.Thread(target=watch).start()
    redis = connect(SETTINGS)
    before = redis.info("memory")["used_memory"]
    with as_csv([{"original": "a cat", "candidate": f"cat {n}"} for n in range(rows)]) as path:
        started = time.perf_counter()
        job = client.submit(path, "filter")
        accepted = time.perf_counter() - started
        job = client.wait(job, progress=False)
        client.download(job, out := path.with_name("out.jsonl"))
        taken = time.perf_counter() - started
        with out.open() as file:
            results = sum('"keep"' in line for line in file)
    finished.set()
    stored = redis.info("memory")["used_memory"] - before
    client.delete(job)
    print(
        f"{rows:,} rows: accepted in {accepted:.1f} s, {results:,} results in {taken:.1f} s, "
        f"gateway at most {peak[0] / 1e6:.0f} MB, Redis {stored / rows:.0f} bytes a row",
        flush=True,
    )


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    texts = list(dict.fromkeys(read_texts([Path(sys.argv[1], "humicroedit/task-1/test.csv")])))
    # The screen settles few jokes, so their chunks are the slowest.
    puns = read_texts([Path(sys.argv[1], "pun_unintended/puneval/test.json")])
    jokes = [f"{text}{ending}" for ending in ("", " Ha!", " Ha ha!", " Ho!") for text in puns]
    started = time.perf_counter()
    launcher = psutil.Popen(
        [sys.executable, "-m", "punwright", "up"], stdout=subprocess.PIPE, text=True
    )
    try:
        next(line for line in launcher.stdout if "Punwright is up" in line)
        print(f"Ready in {time.perf_counter() - started:.1f} s, with {memory(launcher)}")
        added, bare = overhead(texts[:300])
        print(f"Gateway and queue add {added:.1f} ms to a lone call; bare Celery takes {bare:.1f}")
        print(f"p95 of a direct call while a job runs: {wait_behind_a_job(jokes):.2f} s")
        client.analyze(texts[:200])
        client.augment(texts[:2])
        client.suggest("fish")
        time.sleep(3)
        print(f"After using every service: {memory(launcher)}", flush=True)
        gateway = next(child for child in launcher.children() if "gateway" in child.cmdline())
        for rows in map(int, sys.argv[2:] or (10_000, 100_000)):
            large_job(gateway, rows)
    finally:
        launcher.send_signal(signal.SIGINT)
        launcher.wait()
