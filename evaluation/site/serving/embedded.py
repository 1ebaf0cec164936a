"""The embedded default: web server, Celery worker and sweep as threads of one process."""

import logging
import socket
from functools import partial

import waitress
from django.core.handlers.wsgi import WSGIHandler

from evaluation.site.serving.sweep import sweep_for_ever
from evaluation.site.serving.workers import (
    leave_at_once_when_told,
    start_vital_thread,
    start_worker_threads,
)
from surveys.base.jobs import JOBS_QUEUE, MAIL_QUEUE

MOST_REQUEST_BYTES = 110 * 2**20  # the largest upload, and its form


def serve_embedded(listener: socket.socket) -> None:
    leave_at_once_when_told()
    start_worker_threads("worker", JOBS_QUEUE, 2)
    start_worker_threads("beat", MAIL_QUEUE, 1)
    # The broker is this process's memory, so other processes' jobs are only in the database.
    start_vital_thread(partial(sweep_for_ever, "surveys.base.jobs.deliver_waiting_jobs"))
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # a queue is normal in a rush
    waitress.serve(
        WSGIHandler(),
        sockets=[listener],
        threads=8,
        connection_limit=900,
        asyncore_use_poll=True,
        max_request_body_size=MOST_REQUEST_BYTES,
        inbuf_overflow=MOST_REQUEST_BYTES,  # an upload may pair names with answers: not to disk
        clear_untrusted_proxy_headers=False,  # Django reads X-Forwarded-Proto, if told to
        ident="",
        _quiet=True,
    )
