"""What Redis can promise a job: memory for its results, and a place on disk."""

import time
from contextlib import suppress

from redis import ResponseError

from punwright.errors import Busy, NoRoom
from punwright.jobs.store import JobStore
from punwright.limits import MAX_ACTIVE_JOBS

# Redis's allocator rounds sizes up, and tasks and steps pass through as well.
_OVERHEAD, _WORKING_BYTES = 1.3, 2**20
# With `appendfsync everysec`, a write is on disk after this long at the latest.
_SYNC_SECONDS = 2


def free_bytes(store: JobStore) -> int:
    """Without a `maxmemory`, half of the machine's: rewriting its file can double Redis's size."""
    memory = store.redis.info("memory")
    limit = memory.get("maxmemory") or memory["total_system_memory"] // 2
    return int(limit - memory["used_memory"] - _OVERHEAD * sum(store.active().values()))


def require_room(store: JobStore, size: int) -> None:
    if len(store.active()) >= MAX_ACTIVE_JOBS:
        raise Busy(f"{MAX_ACTIVE_JOBS} jobs are under way, which is the limit", retry_after=30)
    needed, free = _OVERHEAD * size + _WORKING_BYTES, max(free_bytes(store), 0)
    if needed > free:
        raise NoRoom(
            f"the job and its results need about {needed / 2**20:,.0f} MiB, and Redis has "
            f"{free / 2**20:,.0f} MiB to spare; delete finished jobs, split the file, or give "
            "Redis more memory"
        )


def keeps_a_file(store: JobStore) -> bool:
    return bool(store.redis.info("persistence").get("aof_enabled"))


def wait_for_disk(store: JobStore) -> None:
    if not keeps_a_file(store):
        return
    # WAITAOF covers its own connection's writes, and the file is written in order.
    with suppress(ResponseError):
        while True:
            pipe = store.redis.pipeline(transaction=False).set("punwright:synced", 1, ex=1)
            if pipe.waitaof(1, 0, _SYNC_SECONDS * 1000).execute()[1][0]:
                return
    # Redis before 7.2 has no such command.
    time.sleep(_SYNC_SECONDS)
