"""The running stack, as the benchmarks call it."""

import csv
import io
import json
import time

import httpx

from punwright.settings import load_settings

http = httpx.Client(base_url=load_settings().base_url, timeout=600, trust_env=False)


def post(call, **body):
    return http.post(f"/v1/{call}", json=body).raise_for_status().json()["results"]


def ask(call, **query):
    return http.get(f"/v1/phonetic/{call}", params=query).raise_for_status().json()


def run_job(operation, items, **options):
    """Items as a CSV job: its result rows, and the seconds from upload to download."""
    file = io.StringIO()
    writer = csv.DictWriter(file, list(items[0]))
    writer.writeheader()
    writer.writerows(items)

    started = time.perf_counter()
    fields = {"operation": operation, "options": json.dumps(options)}
    response = http.post("/v1/jobs", data=fields, files={"file": ("items.csv", file.getvalue())})
    job = response.raise_for_status().json()
    while job["state"] in ("queued", "running"):
        time.sleep(0.1)
        job = http.get(f"/v1/jobs/{job['id']}").json()
    rows = http.get(f"/v1/jobs/{job['id']}/results", params={"format": "json"}).json()
    seconds = time.perf_counter() - started
    http.delete(f"/v1/jobs/{job['id']}")
    if job["state"] != "succeeded" or job["failed"]:
        raise SystemExit(f"the job did not succeed whole: {job}")
    return rows, seconds


def read_csv(path):
    with path.open(newline="", encoding="utf-8-sig") as file:
        return list(csv.DictReader(file))
