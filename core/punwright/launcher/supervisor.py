"""Running a set of processes: restarting one that dies, and leaving none behind."""

import signal
import subprocess
import sys
import threading
import time
from collections.abc import Mapping, Sequence
from contextlib import nullcontext, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from punwright.console import say
from punwright.errors import SetupError
from punwright.launcher import reaper
from punwright.launcher.reaper import signal_groups

POLL_SECONDS = 0.1
_GRACE_SECONDS = 10
_LONGEST_PAUSE = 30
_STABLE_SECONDS = 30
_LOG_LINES_SHOWN = 15


@dataclass
class Part:
    name: str
    command: Sequence[str]
    # The others need this one until they have stopped.
    stops_last: bool = False

    process: subprocess.Popen[bytes] | None = None
    started_at: float = 0.0
    restart_at: float = 0.0
    quick_deaths: int = 0


class Supervisor:
    def __init__(self, environment: Mapping[str, str], logs: Path | None = None) -> None:
        """Without a folder for `logs`, the parts write where this process does."""
        self._environment = environment
        self._logs = logs
        self._parts: list[Part] = []

    def __enter__(self) -> Self:
        self._reaper = subprocess.Popen(
            [sys.executable, "-I", reaper.__file__],
            stdin=subprocess.PIPE,
            bufsize=0,
            start_new_session=True,
        )
        return self

    def __exit__(self, *_: object) -> None:
        try:
            for last in (False, True):
                self._stop([p.process for p in self._parts if p.process and p.stops_last == last])
        finally:
            # Reached early by a second Ctrl-C.
            signal_groups(self._groups(), signal.SIGKILL)
            self._reaper.communicate(b"\n")

    def start(self, part: Part) -> None:
        self._parts.append(part)
        if self._logs:
            self._logs.mkdir(mode=0o700, parents=True, exist_ok=True)
            # One earlier run's log is kept.
            with suppress(FileNotFoundError):
                self._log(part).replace(self._log(part).with_suffix(".previous.log"))
        self._spawn(part)

    def require_alive(self) -> None:
        """While starting, a death is a fault to report, since trying again would not help."""
        for part in self._parts:
            if part.process and part.process.poll() is not None:
                lines = (
                    self._log(part).read_text(errors="replace").splitlines() if self._logs else []
                )
                tail = "\n".join(lines[-_LOG_LINES_SHOWN:])
                raise SetupError(f"{part.name} stopped while starting:\n{tail}")

    def keep_alive(self, until: threading.Event | None = None) -> None:
        while not (until or threading.Event()).wait(POLL_SECONDS):
            self._restart_the_dead()

    def _restart_the_dead(self) -> None:
        """A part that keeps dying is restarted after ever longer pauses."""
        now = time.monotonic()
        for part in self._parts:
            if part.process and (code := part.process.poll()) is not None:
                signal_groups([part.process.pid], signal.SIGKILL)
                part.process = None
                self._tell_reaper()
                stable = now - part.started_at > _STABLE_SECONDS
                part.quick_deaths = 0 if stable else part.quick_deaths + 1
                part.restart_at = now + min(2**part.quick_deaths - 1, _LONGEST_PAUSE)
                where = f" Its log is {self._log(part)}" if self._logs else ""
                say(f"{part.name} stopped with code {code}; restarting it.{where}")
            if part.process is None and now >= part.restart_at:
                self._spawn(part)

    def _spawn(self, part: Part) -> None:
        with self._log(part).open("ab") if self._logs else nullcontext() as log:
            # In its own session, a part misses the terminal's Ctrl-C and is stopped in order.
            part.process = subprocess.Popen(
                part.command,
                env=self._environment,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )
        part.started_at = time.monotonic()
        self._tell_reaper()

    def _stop(self, processes: Sequence[subprocess.Popen[bytes]]) -> None:
        for process in processes:
            process.terminate()
        deadline = time.monotonic() + _GRACE_SECONDS
        for process in processes:
            with suppress(subprocess.TimeoutExpired):
                process.wait(max(0, deadline - time.monotonic()))
            signal_groups([process.pid], signal.SIGKILL)
            process.wait()

    def _groups(self) -> list[int]:
        return [part.process.pid for part in self._parts if part.process]

    def _tell_reaper(self) -> None:
        if self._reaper.stdin:
            with suppress(BrokenPipeError):
                self._reaper.stdin.write(f"{' '.join(map(str, self._groups()))}\n".encode())

    def _log(self, part: Part) -> Path:
        return (self._logs or Path()) / f"{part.name.replace(' ', '-')}.log"


def interrupt_on_termination() -> None:
    """Make `kill` and a closed terminal unwind like Ctrl-C."""
    signal.signal(signal.SIGINT, signal.default_int_handler)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    # Under nohup the user asked for the stack to outlive the terminal.
    if signal.getsignal(signal.SIGHUP) is not signal.SIG_IGN:
        signal.signal(signal.SIGHUP, signal.default_int_handler)
