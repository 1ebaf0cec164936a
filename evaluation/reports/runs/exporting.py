"""A comparison of two runs as a workbook. It may list every teaching, so a job writes it."""

from django.db import transaction
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from evaluation.reports.charts.figures import tables_of
from evaluation.reports.dashboards.scope import dashboard_runs
from evaluation.reports.runs.differences import change_table, compare_runs
from evaluation.scoring.grade_changes import grade_changes
from evaluation.scoring.models import Run
from surveys.base.attempts import Attempt
from surveys.base.audit import record
from surveys.base.errors import Refused
from surveys.base.jobs import start_job
from surveys.base.models import Job, StoredFile
from surveys.base.sheets import write_workbook
from surveys.roster.models import Person

EXPORT_COMPARISON = "export-comparison"


@transaction.atomic
def start_comparison_export(first: Run, second: Run, by: Person) -> Job:
    subject = " – ".join(f"{run.campaign.name} #{run.number}" for run in (first, second))
    record(by, gettext_noop("Exported a comparison of runs"), subject)
    title = gettext_noop("Comparison of runs")
    return start_job(EXPORT_COMPARISON, title, {"runs": [first.pk, second.pk]}, by)


def export_in_job(attempt: Attempt) -> None:
    owner = attempt.job.owner
    if owner is None or not owner.is_office:
        raise Refused(_("These results are no longer open to you."))
    first, second = (dashboard_runs(owner).get(pk=pk) for pk in attempt.job.payload["runs"])
    attempt.progress(0.1, _("Writing the file"))
    sheets = []
    if first.campaign == second.campaign:
        sheets.append(change_table(grade_changes(first, second)).sheet())
    for number, section in enumerate(compare_runs(first, second), start=1):
        sheets += [table.sheet(f"{number} ") for table in tables_of([section])]
    name, content = f"{attempt.job.title}.xlsx", write_workbook(sheets)
    with attempt.finishing() as outcome:
        outcome["file"] = str(StoredFile.objects.create(owner=owner, name=name, content=content).pk)
