"""Celery workers: as processes of their own, or as threads beside other work."""

import logging
import os
import signal
import socket
import sys
import threading
from collections.abc import Callable
from typing import Any

from celery import signals
from django.db import connections
from kombu.exceptions import OperationalError

from evaluation.site.celery import app, build_app
from surveys.base.jobs import JOBS_QUEUE, MAIL_QUEUE

logger = logging.getLogger(__name__)

_ALONE: dict[str, Any] = {"without_mingle": True, "without_gossip": True, "without_heartbeat": True}
MOST_KILOBYTES = 1_000_000  # a process that has grown past this is replaced after its job


@signals.setup_logging.connect
def _keep_the_sites_logging(**arguments: Any) -> None:
    """Having a receiver stops Celery from installing log handlers of its own."""


def _node_name(part: str) -> str:
    return f"{part}@{socket.gethostname()}-{os.getpid()}"


def answers_here(part: str) -> bool:
    """Whether a worker or beat on this machine is taking messages from the broker."""
    name = f"{part}@{socket.gethostname()}-*"
    try:
        return bool(app.control.ping(timeout=15, limit=1, pattern=name, matcher="glob"))
    except OperationalError:
        return False


def run_worker_processes(count: int) -> int:
    """Do jobs in forked processes. This parent never renders: typst hangs after such a fork."""
    connections.close_all()
    app.conf.task_acks_late = True  # with no prefetching, a busy worker holds back no job
    worker = app.Worker(
        hostname=_node_name("worker"),
        queues=[JOBS_QUEUE, MAIL_QUEUE],
        pool_cls="evaluation.site.serving.pool:TaskPool",
        concurrency=count,
        prefetch_multiplier=1,
        max_memory_per_child=MOST_KILOBYTES,
        quiet=True,
        **_ALONE,
    )
    worker.start()
    return worker.exitcode or 0


def start_worker_threads(part: str, queue: str, count: int) -> None:
    # An application of its own, because the choice of queues belongs to the application.
    worker = build_app().WorkController(
        hostname=_node_name(part),
        queues=[queue],
        pool_cls="threads",
        concurrency=count,
        prefetch_multiplier=0,
        **_ALONE,
    )
    start_vital_thread(worker.start)


def start_vital_thread(target: Callable[[], object]) -> None:
    """If this thread ends, so does the process, for whatever supervises it to start again."""

    def run() -> None:
        try:
            target()
        finally:
            logger.critical("A background thread ended", exc_info=sys.exc_info()[1])
            os._exit(1)

    threading.Thread(target=run, daemon=True).start()


def leave_at_once_when_told() -> None:
    """Do not wait for jobs in threads: they store nothing by halves, and are taken up again."""
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda number, frame: os._exit(0))
