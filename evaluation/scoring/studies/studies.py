"""Checking, starting and deleting table studies."""

from dataclasses import dataclass

import numpy as np
import orjson
from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from evaluation.scoring.models import TableStudy
from evaluation.scoring.tables import TablePlan, build_study
from evaluation.scoring.wording import refusing_engine_errors
from models_engine.rules import ModelSettings, Rules
from models_engine.study import Study
from models_engine.weighting import Hierarchy
from surveys.base.audit import record
from surveys.base.errors import Refused
from surveys.base.jobs import cancel_job, start_job
from surveys.base.sheets import Table
from surveys.roster.models import Person

KIND = "analyse-table"
MOST_ROWS = 50_000
MOST_COLUMNS = 150
MOST_VALUES = 2_000_000


@dataclass(frozen=True, eq=False)
class Checked:
    plan: TablePlan
    rules: Rules
    study: Study
    keys: list[tuple[str, ...]]
    warnings: list[str]
    hierarchy: Hierarchy


def studies_visible_to(person: Person) -> QuerySet[TableStudy]:
    studies = TableStudy.objects.select_related("job").defer("source", "workbook")
    return studies if person.is_office else studies.none()


def check_size(table: Table) -> None:
    if len(table) > MOST_ROWS or len(table.headers) > MOST_COLUMNS or table.ids.size > MOST_VALUES:
        raise Refused(
            _("A table study takes up to %(rows)s rows, %(columns)s columns and %(cells)s cells.")
            % {"rows": f"{MOST_ROWS:,}", "columns": MOST_COLUMNS, "cells": f"{MOST_VALUES:,}"}
        )


def check_study(table: Table, plan: TablePlan, rules: Rules) -> Checked:
    check_size(table)
    study, keys, warnings = build_study(table, plan)
    with refusing_engine_errors():
        hierarchy = Hierarchy(study.indicators, rules)
    return Checked(plan, rules, study, keys, warnings, hierarchy)


@transaction.atomic
def start_study(name: str, checked: Checked, settings: ModelSettings, by: Person) -> TableStudy:
    name = " ".join(name.split())
    if not 0 < len(name) <= 200:
        raise Refused(_("Give the study a name of at most 200 characters."))
    study = checked.study
    source = {
        "keys": checked.keys,
        "warnings": checked.warnings,
        "values": np.ascontiguousarray(study.answers),
        "overall": None if study.overall is None else np.ascontiguousarray(study.overall),
    }
    record(by, gettext_noop("Started a table study"), name)
    return TableStudy.objects.create(
        name=name,
        job=start_job(KIND, gettext_noop("Table study: %(name)s"), {}, by, names={"name": name}),
        size=study.size,
        plan=checked.plan.to_data(),
        rules=checked.rules.to_data(),
        settings=settings.to_data(),
        source=orjson.dumps(source, option=orjson.OPT_SERIALIZE_NUMPY),
    )


@transaction.atomic
def delete_study(study: TableStudy, by: Person) -> None:
    cancel_job(study.job)  # first, as it waits for a worker that is storing the rows
    TableStudy.objects.filter(pk=study.pk).only("pk").delete()
    record(by, gettext_noop("Deleted a table study"), study.name)
