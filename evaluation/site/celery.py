"""The Celery application. It has one task, which carries a job's id."""

from typing import Any

from celery import Celery, shared_task
from django.conf import settings
from django.db import connection
from django.utils.module_loading import import_string


def _configuration() -> dict[str, Any]:
    redis: dict[str, float] = {
        "socket_timeout": 3,
        "socket_connect_timeout": 1,
        "socket_keepalive": True,
    }
    return {
        "broker_url": settings.REDIS_URL or "memory://localhost/",
        "broker_transport_options": redis if settings.REDIS_URL else {"polling_interval": 0.05},
        "broker_connection_timeout": 1,
        "broker_connection_max_retries": None,  # a worker waits for Redis for ever
        "broker_channel_error_retry": True,
        "task_ignore_result": True,
        "worker_cancel_long_running_tasks_on_connection_loss": False,
        "worker_hijack_root_logger": False,
        "worker_redirect_stdouts": False,
    }


def build_app() -> Celery:
    built = Celery("pingjiao", set_as_current=False, fixups=[])
    built.add_defaults(_configuration)
    return built


app = build_app()
app.set_default()


@shared_task(name="pingjiao.work")
def work(job_id: int) -> None:
    try:
        import_string("surveys.base.attempts.work_on")(job_id)
    finally:
        connection.close()  # the database may restart before the next job
