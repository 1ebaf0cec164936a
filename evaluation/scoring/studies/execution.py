"""The worker's side of a table study."""

import json

import orjson
from django.urls import reverse
from django.utils.translation import get_language
from django.utils.translation import gettext as _
from threadpoolctl import threadpool_limits

from evaluation.scoring import tables
from evaluation.scoring.models.studies import FIGURES, StudyRow, TableStudy
from evaluation.scoring.wording import stage_names
from models_engine.rules import ModelSettings, Rules
from models_engine.scales import SCALES
from models_engine.study import Study
from surveys.base.attempts import Attempt
from surveys.base.bulk import insert_rows
from surveys.base.errors import Refused


def analyse_in_job(attempt: Attempt) -> None:
    stored = TableStudy.objects.filter(job=attempt.job).first()
    if stored is None:
        raise Refused(_("The study has been deleted."))
    analysis = _analyse(stored, attempt)
    result = analysis.result
    workbook = tables.analysis_workbook(tables.analysis_data(analysis, get_language()))
    columns = result.subjects.columns("group_scores", *FIGURES)
    rows = zip(
        [stored.pk] * stored.size,
        (" · ".join(filter(None, key)) for key in analysis.keys),
        map(json.dumps, columns["group_scores"]),
        *(columns[name] for name in FIGURES),
        strict=True,
    )
    summary = {
        "items": result.items,
        "groups": result.groups,
        "grades": [(grade.en, grade.zh) for grade in result.grades],
        "warnings": analysis.warnings,
    }
    with attempt.finishing() as outcome:
        insert_rows(StudyRow, ["study_id", "name", "group_scores", *FIGURES], rows)
        TableStudy.objects.filter(pk=stored.pk).update(
            source=b"", account=result.account, summary=summary, workbook=workbook
        )
        outcome["url"] = reverse("study", args=[stored.pk])


def _analyse(stored: TableStudy, attempt: Attempt) -> tables.Analysis:
    plan, source = tables.TablePlan.from_data(stored.plan), orjson.loads(stored.source)
    tree = tables.indicator_tree(plan)
    study = Study(SCALES[plan.scale], tree, source["values"], overall=source["overall"])
    stages = stage_names()
    with threadpool_limits(limits=1):
        return tables.analyze_study(
            study,
            list(map(tuple, source["keys"])),
            source["warnings"],
            plan,
            Rules.from_data(stored.rules),
            ModelSettings.from_data(stored.settings),
            lambda fraction, stage: attempt.progress(0.8 * fraction, stages[stage]),
        )
