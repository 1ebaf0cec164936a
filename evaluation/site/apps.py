from importlib import import_module
from typing import Any

from django.apps import AppConfig
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.backends.signals import connection_created


class SiteConfig(AppConfig):
    name = "evaluation.site"

    def ready(self) -> None:
        import_module("evaluation.site.celery")  # jobs are delivered through the default app
        connection_created.connect(_without_jit)


def _without_jit(connection: BaseDatabaseWrapper, **_: Any) -> None:
    """PostgreSQL would spend longer compiling a page's queries than running them.

    It is no connection option, because poolers refuse those.
    """
    if connection.vendor == "postgresql":
        with connection.connection.cursor() as cursor:
            cursor.execute("SET jit = off")
