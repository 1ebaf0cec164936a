"""The web server of a site on PostgreSQL and Redis: gunicorn."""

import gc
import logging
import socket
from typing import Any

from django.core.handlers.wsgi import WSGIHandler
from django.db import connections
from django.urls import get_resolver
from gunicorn.app.base import BaseApplication

from evaluation.site.logs import DiscreetFormatter

THREADS = 4  # per process; each keeps a database connection


class Server(BaseApplication):  # type: ignore[misc]
    def __init__(self, listener: socket.socket, processes: int) -> None:
        self.options = {
            "bind": f"fd://{listener.detach()}",
            "workers": processes,
            # Threads, so that a slow phone or a PDF does not hold up a whole process.
            "worker_class": "gthread",
            "threads": THREADS,
            "keepalive": 75,  # longer than a proxy's, so that the proxy is the one to hang up
            "timeout": 60,
            "graceful_timeout": 8,
            "preload_app": True,
            "control_socket_disable": True,
            "loglevel": "warning",
            "on_starting": _log_discreetly,
        }
        super().__init__()

    def load_config(self) -> None:
        for name, value in self.options.items():
            self.cfg.set(name, value)

    def load(self) -> WSGIHandler:
        """Runs before the fork, so it must render no chart or PDF: the children would hang."""
        handler = WSGIHandler()
        get_resolver().reverse_dict  # noqa: B018  (imports every view once, for all processes)
        connections.close_all()
        gc.freeze()
        return handler


def _log_discreetly(server: Any) -> None:
    for handler in logging.getLogger("gunicorn.error").handlers:
        handler.setFormatter(DiscreetFormatter())
