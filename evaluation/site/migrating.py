"""The state of the database's tables: which of our migrations it has, and moving between states."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager

from django.apps import apps
from django.apps.registry import Apps
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.recorder import MigrationRecorder


def our_apps() -> list[str]:
    ours = ("surveys.", "evaluation.")
    return [config.label for config in apps.get_app_configs() if config.name.startswith(ours)]


def applied_schema() -> list[str]:
    applied, ours = MigrationRecorder(connection).applied_migrations(), our_apps()
    return sorted(f"{app}.{name}" for app, name in applied if app in ours)


class Migrations:
    """This release's migrations, beside the database as it is at this moment."""

    def __init__(self) -> None:
        self._executor = MigrationExecutor(connection)
        self._latest = self._executor.loader.graph.leaf_nodes()

    def include(self, schema: Collection[str]) -> bool:
        """False of a schema that a later release made."""
        return set(schema) <= {f"{app}.{name}" for app, name in self._executor.loader.graph.nodes}

    def are_applied(self) -> bool:
        return not self._executor.migration_plan(self._latest)

    def apply(self) -> None:
        if not self.are_applied():
            self._executor.migrate(self._latest)

    @contextmanager
    def undone_to(self, schema: Collection[str]) -> Iterator[Apps]:
        """Give up-to-date tables an earlier release's shape for a while. Yields its models."""
        history, ours = self._executor.migration_plan(self._latest, clean_start=True), our_apps()
        later = [
            (migration, True)
            for migration, _backwards in reversed(history)
            if migration.app_label in ours and str(migration) not in schema
        ]
        try:
            yield self._executor.migrate([], later).apps if later else apps
        finally:
            if later:
                Migrations().apply()
