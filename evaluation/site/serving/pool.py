"""Celery's pool of processes, with one repair.

When two children die at once, as they may when memory runs out, Celery 5.6 can stop watching a
live one. It leaves None as that child's descriptor, and the next reconnection to Redis then
ends the worker.
"""

from typing import Any

from celery.concurrency import asynpool, prefork


class WatchfulPool(asynpool.AsynPool):
    def _track_child_process(self, proc: Any, hub: Any) -> None:
        if getattr(proc, "_sentinel_poll", -1) is None:
            del proc._sentinel_poll  # so that a new descriptor is made
        super()._track_child_process(proc, hub)  # type: ignore[misc]


class TaskPool(prefork.TaskPool):
    Pool = WatchfulPool
