"""What a backup holds: every table of ours, apart from what is named here."""

from typing import Any

from django.apps import apps
from django.apps.registry import Apps
from django.db import models
from django.db.models import Q

from evaluation.reports.models import Chart
from evaluation.site.migrating import our_apps
from surveys.base.models import Mail, StoredFile
from surveys.roster.models import RateCounter, SignInToken
from surveys.roster.sign_in.links import MAIL_KEY_PREFIX

FORMAT = "pingjiao-backup"
VERSION = 1

Table = type[models.Model]

# Charts are drawn again. Counters and links, like Django's sessions, say when a student signed in.
_TABLES_LEFT_OUT = (Chart, RateCounter)
_ROWS_LEFT_OUT: dict[Table, Q] = {
    Mail: Q(key__startswith=MAIL_KEY_PREFIX),
    SignInToken: ~Q(kind=SignInToken.Kind.CODE),
    StoredFile: Q(owner__isnull=False),  # downloads, which can be large and are made again
}


def every_table(release: Apps) -> dict[str, Table]:
    ours = our_apps()
    return {
        model._meta.db_table: model
        for model in release.get_models(include_auto_created=True)
        if model._meta.app_label in ours and not model._meta.proxy
    }


def tables() -> dict[str, Table]:
    return {name: t for name, t in every_table(apps).items() if t not in _TABLES_LEFT_OUT}


def rows_of(table: Table) -> models.QuerySet[Any]:
    """In the order of their keys: on the disk, invitations lie in the order they were used."""
    return table._base_manager.exclude(_ROWS_LEFT_OUT.get(table, Q(pk__in=[]))).order_by("pk")


def columns_of(table: Table) -> dict[str, "models.Field[Any, Any]"]:
    return {field.attname: field for field in table._meta.concrete_fields}
