from importlib import import_module

from django.apps import AppConfig


class SiteConfig(AppConfig):
    name = "evaluation.site"

    def ready(self) -> None:
        import_module("evaluation.site.celery")  # jobs are delivered through the default app
