"""A scope's mean over the published terms."""

from itertools import pairwise

from django.db.models import F, Q
from django.utils.translation import gettext as _

from evaluation.reports.charts import plots
from evaluation.reports.charts.figures import Figure
from evaluation.reports.charts.tables import Link, Table
from evaluation.reports.dashboards.scope import Scope
from evaluation.reports.formats import shown
from evaluation.reports.visibility import analyses_reaching_beyond, current_publications
from evaluation.scoring.models import DepartmentResult
from surveys.base.prose import paragraph
from surveys.base.sheets import Column

MOST_TERMS = 12


def trend_of(scope: Scope) -> Figure | None:
    """This run, after the earlier campaigns as published. None if there is nothing earlier."""
    campaign, questionnaire = scope.run.campaign, scope.analysis.questionnaire
    earlier = current_publications().filter(campaign__closes_at__lte=campaign.closes_at)
    means = DepartmentResult.objects.filter(
        Q(analysis__run__in=earlier.exclude(campaign=campaign).values("run"))
        | Q(analysis=scope.analysis),
        department=scope.department_id,
        analysis__questionnaire__family=questionnaire.family,
    )
    if not scope.viewer.is_office:
        means = means.exclude(analysis__in=analyses_reaching_beyond([*scope.tree.departments]))
    terms = means.order_by("-analysis__run__campaign__closes_at", "-analysis").values(
        *("score", "low", "high", "teachings", "n", "invited"),
        run=F("analysis__run"),
        term=F("analysis__run__campaign__term__name"),
        campaign=F("analysis__run__campaign__name"),
        rules=F("analysis__rules"),
        version=F("analysis__questionnaire"),
        scale=F("analysis__questionnaire__definition__scale__options"),
    )
    # Scores on another scale cannot share an axis with these.
    points = list(scope.layout.scale.points)
    rows = [row for row in terms[:MOST_TERMS] if [o["points"] for o in row["scale"]] == points]
    rows.reverse()
    if len(rows) < 2:
        return None
    changed = [False] + [
        (a["rules"], a["version"]) != (b["rules"], b["version"]) for a, b in pairwise(rows)
    ]
    label = "term" if len({row["term"] for row in rows}) == len(rows) else "campaign"
    estimates = [
        (row[label] + " *" * mark, row["score"], row["low"], row["high"])
        for row, mark in zip(rows, changed, strict=True)
    ]
    columns = [
        Column(_("Term")),
        *(Column(title, "0.00") for title in (_("Score"), _("From"), _("To"))),
        Column(_("Teachings"), "0"),
        Column(_("Response rate"), "0%"),
    ]
    listed = [
        [
            Link(name, scope.address("dashboard", row["run"], questionnaire=row["version"])),
            *map(shown, figures),
            row["teachings"],
            row["n"] / row["invited"] if row["invited"] else None,
        ]
        for row, (name, *figures) in zip(rows, estimates, strict=True)
    ]
    note = _("Earlier terms are as published, with their 95%% intervals.") % {}
    if any(changed):
        star = _("* The rules or the questionnaire changed, so compare with care.")
        note = paragraph([note, star])
    spec = plots.trend(estimates, _("Term"), _("Mean score"))
    return Figure(spec, Table(_("Trend"), columns, listed), note)
