"""What a command does before it touches the database."""

import os

import django
from django.apps import apps
from django.core.management import call_command
from django.db import OperationalError, connection
from django.db.migrations.executor import MigrationExecutor

from evaluation.site.home import database_file, home_folder, is_embedded, prepare_home
from evaluation.site.safeguards import (
    refuse_missing_broker,
    refuse_superuser,
    refuse_unsafe_environment,
)
from surveys.base.errors import Refused


def set_up_django(*, demo: bool = False) -> None:
    if apps.ready:
        return
    refuse_unsafe_environment(demo=demo)
    try:
        prepare_home()
    except OSError as error:
        raise Refused(f"The data folder cannot be used: {error}") from error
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
    except OperationalError as error:
        raise Refused(f"The database cannot be reached: {str(error).strip()}") from error
    if is_behind:
        if not (migrate or is_embedded()):
            raise Refused("The database's tables are missing or old. Run `pingjiao migrate`.")
        call_command("migrate", verbosity=0, skip_checks=True)


def refuse_missing_site() -> None:
    """Or a scheduled job with the wrong environment would back up a new, empty site for ever."""
    if not apps.ready and is_embedded() and not database_file().exists():
        raise Refused(f"There is no site in {home_folder()}. Set PINGJIAO_HOME or DATABASE_URL.")


def set_up_background_process() -> None:
    if is_embedded() and not os.environ.get("REDIS_URL"):
        raise Refused(
            "This command needs DATABASE_URL and REDIS_URL. "
            "On the embedded default, `pingjiao serve` does its work too."
        )
    refuse_missing_broker()
    set_up_site()


def needs_migrating() -> bool:
    executor = MigrationExecutor(connection)
    return bool(executor.migration_plan(executor.loader.graph.leaf_nodes()))
