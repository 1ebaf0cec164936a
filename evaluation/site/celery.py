"""The Celery application: `celery -A evaluation.site.celery worker`, and the same with `beat`."""

import logging
import os

from celery import Celery
from django.conf import settings
from django.db import close_old_connections
from django.utils.module_loading import import_string

from evaluation.site.wiring import SWEEP_STEPS

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "evaluation.site.settings")
logger = logging.getLogger(__name__)

app = Celery("pingjiao")
app.set_default()
app.add_defaults(
    lambda: {
        "broker_url": settings.REDIS_URL or "memory://",
        # A frozen Redis must not hold up a page; the sweep delivers whatever is lost.
        "broker_connection_timeout": 1,
        "broker_transport_options": {"socket_timeout": 1, "socket_connect_timeout": 1},
        "task_ignore_result": True,
        "worker_prefetch_multiplier": 1,
        "beat_schedule": {"sweep": {"task": "pingjiao.sweep", "schedule": settings.SWEEP_SECONDS}},
    }
)


@app.task(name="pingjiao.work")
def work(job_id: int) -> None:
    close_old_connections()
    import_string("surveys.base.attempts.work_on")(job_id)


@app.task(name="pingjiao.sweep")
def sweep() -> None:
    for step in SWEEP_STEPS:
        close_old_connections()
        try:
            import_string(step)()
        except Exception:
            logger.exception("The sweep could not do %s", step)
