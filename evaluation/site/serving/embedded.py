"""The embedded default: web server, Celery worker and sweep as threads of one process."""

import logging
import socket
import sys
from functools import partial

import waitress
from django.conf import settings
from django.core.handlers.wsgi import WSGIHandler
from waitress.channel import HTTPChannel
from waitress.parser import HTTPRequestParser
from waitress.task import ErrorTask, Task, WSGITask

from evaluation.site.serving.sweep import sweep_for_ever
from evaluation.site.serving.workers import (
    leave_at_once_when_told,
    start_vital_thread,
    start_worker_threads,
)
from surveys.base.jobs import JOBS_QUEUE, MAIL_QUEUE

# macOS gives a process 256 open files, and Windows watches 512 sockets. More wait their turn.
MOST_CONNECTIONS = 900 if sys.platform == "linux" else 150


def _refusal(channel: HTTPChannel, request: HTTPRequestParser) -> Task:
    """Django words the refusal of a large upload. It needs only the length, so no body is read."""
    if request.content_length <= settings.MOST_REQUEST_BYTES:
        return ErrorTask(channel, request)
    task = WSGITask(channel, request)
    task.set_close_on_finish()  # or the body would be taken for the next request
    return task


class _Channel(HTTPChannel):  # type: ignore[misc]
    error_task_class = staticmethod(_refusal)


def serve_embedded(listener: socket.socket) -> None:
    leave_at_once_when_told()
    start_worker_threads("worker", JOBS_QUEUE, 2)
    start_worker_threads("beat", MAIL_QUEUE, 1)
    # The broker is this process's memory, so other processes' jobs are only in the database.
    start_vital_thread(partial(sweep_for_ever, "surveys.base.jobs.deliver_waiting_jobs"))
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # a queue is normal in a rush
    server = waitress.create_server(
        WSGIHandler(),
        sockets=[listener],
        threads=8,
        connection_limit=MOST_CONNECTIONS,
        asyncore_use_poll=True,
        max_request_body_size=settings.MOST_REQUEST_BYTES,
        inbuf_overflow=settings.FILE_UPLOAD_MAX_MEMORY_SIZE,
        clear_untrusted_proxy_headers=False,  # Django reads X-Forwarded-Proto, if told to
        ident="",
    )
    server.channel_class = _Channel
    server.run()
