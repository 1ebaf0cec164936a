"""What a command does before it touches the database."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

import django
from django.apps import apps
from django.core.management import call_command
from django.db import DatabaseError, connection
from django.db.migrations.executor import MigrationExecutor

from evaluation.site.home import database_file, home_folder, is_embedded, prepare_home
from evaluation.site.safeguards import (
    refuse_missing_broker,
    refuse_superuser,
    refuse_unsafe_environment,
)
from surveys.base.errors import Refused


@contextmanager
def using_data_folder() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise Refused(
            f"The data folder cannot be used: {error}. PINGJIAO_HOME chooses another."
        ) from error


def set_up_django(*, demo: bool = False) -> None:
    if apps.ready:
        return
    with using_data_folder():
        refuse_unsafe_environment(demo=demo)
        prepare_home()
    os.environ["DJANGO_SETTINGS_MODULE"] = "evaluation.site.settings"
    django.setup()


def set_up_site(*, migrate: bool = False, demo: bool = False) -> None:
    """Load Django and check the database. The embedded default's is migrated without asking."""
    if apps.ready:
        return
    set_up_django(demo=demo)
    try:
        refuse_superuser()
        is_behind = needs_migrating()
    except DatabaseError as error:
        where = f"The database {database_file()}" if is_embedded() else "The database"
        raise Refused(f"{where} cannot be reached: {str(error).strip()}") from error
    if is_behind:
        if not (migrate or is_embedded()):
            raise Refused("The database's tables are missing or old. Run `pingjiao migrate`.")
        call_command("migrate", verbosity=0, skip_checks=True)


def refuse_missing_site() -> None:
    """Or a scheduled job with the wrong environment would back up a new, empty site for ever."""
    with using_data_folder():
        is_missing = not apps.ready and is_embedded() and not database_file().exists()
    if is_missing:
        raise Refused(f"There is no site in {home_folder()}. Set PINGJIAO_HOME or DATABASE_URL.")


def set_up_background_process() -> None:
    if is_embedded() and not os.environ.get("REDIS_URL"):
        raise Refused(
            "This command needs DATABASE_URL and REDIS_URL. "
            "On the embedded default, `pingjiao serve` does its work too."
        )
    refuse_unfit_production()
    set_up_site()


def refuse_unfit_production() -> None:
    refuse_missing_broker()
    if os.name == "nt" and not is_embedded():
        raise Refused(
            "Gunicorn and Celery's worker processes do not run on Windows. "
            "Use Docker Compose, or unset DATABASE_URL and REDIS_URL for the embedded default."
        )


def needs_migrating() -> bool:
    executor = MigrationExecutor(connection)
    return bool(executor.migration_plan(executor.loader.graph.leaf_nodes()))
