"""The Celery app of the workers and of Flower."""

import ssl

from celery import Celery

from punwright.queue.connection import SOCKET_TIMEOUT
from punwright.queue.tickets import Priority
from punwright.settings import Settings

_TASK_TIME_LIMIT = 240
_MODEL_LOAD_LIMIT = 600


def make_app(settings: Settings) -> Celery:
    app = Celery("punwright", set_as_current=False)
    url = settings.broker_url
    app.conf.update(
        broker_url=url,
        broker_use_ssl={"ssl_cert_reqs": ssl.CERT_REQUIRED} if url.startswith("rediss") else None,
        broker_connection_max_retries=None,
        broker_channel_error_retry=True,
        broker_transport_options={
            # The sweeper and the gateway send a dead worker's task again, and far sooner than
            # the broker would. So it need not copy each task into Redis a second time.
            "ack_emulation": False,
            "priority_steps": list(map(int, Priority)),
            "sep": ":",
            "socket_timeout": SOCKET_TIMEOUT,
            "socket_connect_timeout": SOCKET_TIMEOUT,
        },
        accept_content=["json"],
        task_ignore_result=True,
        task_acks_late=True,
        # The worker counts attempts itself, so a message that always kills it still ends.
        task_reject_on_worker_lost=True,
        task_acks_on_timeout=False,
        task_time_limit=_TASK_TIME_LIMIT,
        worker_prefetch_multiplier=1,
        worker_concurrency=1,
        # Forking after CUDA or OpenMP has started fails or hangs.
        worker_pool_start_method="spawn",
        worker_proc_alive_timeout=_MODEL_LOAD_LIMIT,
        worker_send_task_events=True,
        worker_cancel_long_running_tasks_on_connection_loss=False,
    )
    return app
