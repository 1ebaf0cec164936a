"""What a command does before it touches the database."""

import gc
import os
from collections.abc import Iterator
from contextlib import contextmanager

import django
from django.apps import apps
from django.core.exceptions import ImproperlyConfigured
from django.db import DatabaseError

from evaluation.site import __version__
from evaluation.site.home import database_file, home_folder, is_embedded, prepare_home
from evaluation.site.migrating import Migrations, applied_schema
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
    with using_data_folder():
        refuse_unsafe_environment(demo=demo)
        prepare_home()
    os.environ["DJANGO_SETTINGS_MODULE"] = "evaluation.site.settings"
    try:
        django.setup()
    except ImproperlyConfigured as error:
        raise Refused(str(error)) from error


def set_up_site(*, migrate: bool | None = None, demo: bool = False) -> None:
    """Load Django and check the database. Unless told, only the embedded default's is migrated."""
    if apps.ready:
        return
    gc.disable()  # collecting among the new classes would take a third of a migration's time
    try:
        set_up_django(demo=demo)
        refuse_superuser()
        check_tables(migrate=is_embedded() if migrate is None else migrate)
    except DatabaseError as error:
        where = f"The database {database_file()}" if is_embedded() else "The database"
        raise Refused(f"{where} cannot be used: {str(error).strip()}") from error
    finally:
        gc.enable()


def check_tables(*, migrate: bool) -> None:
    migrations = Migrations()
    if not migrations.include(applied_schema()):
        raise Refused(
            f"A later release has upgraded this database, so Pingjiao {__version__} cannot use it. "
            "Install that release again, or restore a backup from before the upgrade."
        )
    if migrate:
        migrations.apply()
    elif not migrations.are_applied():
        raise Refused("The database's tables are missing or old. Run `pingjiao migrate`.")


def set_up_existing_site() -> None:
    """Makes no site, or a scheduled job with the wrong environment would back up an empty one."""
    with using_data_folder():
        is_missing = not apps.ready and is_embedded() and not database_file().exists()
    if is_missing:
        raise Refused(f"There is no site in {home_folder()}. Set PINGJIAO_HOME or DATABASE_URL.")
    set_up_site(migrate=False)


def set_up_background_process() -> None:
    if is_embedded() and not os.environ.get("REDIS_URL"):
        raise Refused(
            "This command needs DATABASE_URL and REDIS_URL. "
            "On the embedded default, `pingjiao serve` does its work too."
        )
    refuse_unfit_production()
    if not os.environ.get("PINGJIAO_URL"):
        raise Refused("PINGJIAO_URL is not set, so the links in mail would lead nowhere.")
    set_up_site()


def refuse_unfit_production() -> None:
    refuse_missing_broker()
    if os.name == "nt" and not is_embedded():
        raise Refused(
            "Gunicorn and Celery's worker processes do not run on Windows. "
            "Use Docker Compose, or unset DATABASE_URL and REDIS_URL for the embedded default."
        )
