"""The running stack, as the benchmarks call it."""

import csv
import time
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from punwright import Client
from punwright.settings import load_settings

SETTINGS = load_settings()
client = Client()


@contextmanager
def as_csv(items):
    with TemporaryDirectory() as folder:
        with (path := Path(folder, "items.csv")).open("w", newline="", encoding="utf-8") as file:
            writer = csv.DictWriter(file, list(items[0]))
            writer.writeheader()
            writer.writerows(items)
        yield path


def seconds(work, *arguments, **options):
    started = time.perf_counter()
    work(*arguments, **options)
    return time.perf_counter() - started


def run_job(operation, items, **options):
    """Items as a CSV job: its result rows, and the seconds from upload to download."""
    with as_csv(items) as path:
        started = time.perf_counter()
        job = client.wait(client.submit(path, operation, **options), progress=False)
        rows = client.results(job)
        seconds = time.perf_counter() - started
    client.delete(job)
    if job.state != "succeeded" or job.failed:
        raise SystemExit(f"the job did not succeed whole: {job}")
    return rows, seconds


def read_csv(path, delimiter=","):
    with path.open(newline="", encoding="utf-8-sig") as file:
        return list(csv.DictReader(file, delimiter=delimiter))
