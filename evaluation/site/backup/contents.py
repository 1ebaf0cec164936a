"""What a backup holds: every table of ours, apart from what is named here."""

from typing import Any

from django.apps import apps
from django.db import connection, models
from django.db.migrations.recorder import MigrationRecorder
from django.db.models import Q

from evaluation.reports.models import Chart
from surveys.base.models import Mail
from surveys.roster.models import RateCounter, SignInToken
from surveys.roster.sign_in.links import MAIL_KEY_PREFIX

FORMAT = "pingjiao-backup"
VERSION = 1

Table = type[models.Model]

# Charts are drawn again. The rest, like Django's sessions, says when a student signed in.
_TABLES_LEFT_OUT = (Chart, RateCounter)
_ROWS_LEFT_OUT: dict[Table, Q] = {
    Mail: Q(key__startswith=MAIL_KEY_PREFIX),
    SignInToken: ~Q(kind=SignInToken.Kind.CODE),
}


def _our_apps() -> list[str]:
    ours = ("surveys.", "evaluation.")
    return [config.label for config in apps.get_app_configs() if config.name.startswith(ours)]


def tables() -> dict[str, Table]:
    return {
        model._meta.db_table: model
        for label in _our_apps()
        for model in apps.get_app_config(label).get_models(include_auto_created=True)
        if model not in _TABLES_LEFT_OUT and not model._meta.proxy
    }


def rows_of(table: Table) -> models.QuerySet[Any]:
    """In the order of their keys: on the disk, invitations lie in the order they were used."""
    return table._base_manager.exclude(_ROWS_LEFT_OUT.get(table, Q(pk__in=[]))).order_by("pk")


def columns_of(table: Table) -> dict[str, "models.Field[Any, Any]"]:
    return {field.attname: field for field in table._meta.concrete_fields}


def schema() -> list[str]:
    applied = MigrationRecorder(connection).applied_migrations()
    return sorted(f"{app}.{name}" for app, name in applied if app in _our_apps())
