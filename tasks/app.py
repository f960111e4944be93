"""The Celery app, as the home and its workers both set it up."""

import ssl
from collections.abc import Callable
from typing import Any
from urllib.parse import parse_qsl

from celery import Celery

from recommender.times import MINUTE
from tasks.mailroom import PREFIX, TIMEOUTS

LONGEST_TASK = 30 * MINUTE


def create_app(redis_url: str) -> Celery:
    """It has no result backend: Celery's waits for ever for a task that Redis or a killed worker has lost."""
    address, _, query = redis_url.partition("?")
    app = Celery("trendweave", broker=address, set_as_current=False)
    if address.startswith("rediss:"):  # by itself, Celery would believe any certificate
        app.conf.broker_use_ssl = {"ssl_cert_reqs": ssl.CERT_REQUIRED, **dict(parse_qsl(query))}
    app.conf.update(
        accept_content=["json"],
        task_serializer="json",
        # With these two, a busy worker takes no task that an idle one could do.
        task_acks_late=True,
        worker_prefetch_multiplier=1,
        task_publish_retry=False,
        task_time_limit=LONGEST_TASK,
        broker_connection_max_retries=None,
        broker_connection_retry_on_startup=True,
        # An acknowledgement that is sent to a Redis that is down would leave its worker idle for good.
        broker_transport_options=TIMEOUTS | {"ack_emulation": False},
        worker_cancel_long_running_tasks_on_connection_loss=False,
        worker_enable_remote_control=False,
        worker_lost_wait=1,
    )
    return app


def task_name(step: Callable[..., Any]) -> str:
    return f"trendweave.{step.__name__}"


def queue_of(step: Callable[..., Any]) -> str:
    """Each package has its own. Workers take from them by turns, so that no kind of work starves another."""
    return f"{PREFIX}:{step.__module__.split('.')[1]}"
