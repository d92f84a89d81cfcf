"""What Prometheus is told."""

from prometheus_client import Gauge, Histogram

REQUEST_SECONDS = Histogram(
    "punwright_request_seconds", "Time until the response starts.", ["route", "status"]
)
TASK_SECONDS = Histogram(
    "punwright_task_seconds", "From sending a direct call's task to its reply.", ["operation"]
)
BATCH_ITEMS = Histogram(
    "punwright_batch_size",
    "Items in a direct call's task.",
    ["operation"],
    buckets=[2**n for n in range(9)],
)
QUEUE_DEPTH = Gauge("punwright_queue_depth", "Tasks waiting in Redis.", ["queue"])
WAITING_ITEMS = Gauge("punwright_waiting_items", "Unanswered items of direct calls.", ["queue"])
READY_WORKERS = Gauge("punwright_ready_workers", "Workers with their models loaded.", ["queue"])
ACTIVE_JOBS = Gauge("punwright_active_jobs", "Jobs that are queued or running.")
