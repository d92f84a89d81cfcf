"""A bare Celery task that returns its argument, on a spare database of the stack's Redis."""

import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

from celery import Celery

from punwright.settings import load_settings

url = f"{load_settings().broker_url.rpartition('/')[0]}/15"
app = Celery(broker=url, backend=url)
app.conf.result_expires = 60


@app.task(name="echo")
def echo(text):
    return text


@contextmanager
def round_trip():
    command = [sys.executable, "-m", "celery", "-A", __name__, "worker", "--concurrency=1"]
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(command, cwd=Path(__file__).parent.parent, **quiet) as worker:
        try:
            echo.delay("").get(60)
            yield lambda text: echo.delay(text).get(10)
        finally:
            worker.terminate()
