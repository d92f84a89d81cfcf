"""Stops the stack's processes if the launcher is killed outright.

It reads one line of process group ids after another. Its input ends when the launcher does,
and it then stops the groups of the last line.
"""

import os
import signal
import sys
import time
from collections.abc import Iterable
from contextlib import suppress

_GRACE_SECONDS = 3


def signal_groups(groups: Iterable[int], number: signal.Signals) -> None:
    for group in groups:
        # macOS answers EPERM for a group that holds only zombies.
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(group, number)


if __name__ == "__main__":
    orphans: list[int] = []
    for line in sys.stdin:
        orphans = list(map(int, line.split()))
    if orphans:
        signal_groups(orphans, signal.SIGTERM)
        time.sleep(_GRACE_SECONDS)
        signal_groups(orphans, signal.SIGKILL)
