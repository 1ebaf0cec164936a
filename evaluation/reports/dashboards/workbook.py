"""A run's results as one workbook, with each questionnaire's tables apart."""

from collections.abc import Iterator
from dataclasses import replace

from django.db.models import F
from django.utils.translation import gettext as _

from evaluation.reports.charts.figures import tables_of
from evaluation.reports.charts.tables import Table
from evaluation.reports.dashboards.comparisons import department_part
from evaluation.reports.dashboards.overview import Overview
from evaluation.reports.dashboards.scope import Scope
from evaluation.reports.dashboards.teachers import teachers_in
from evaluation.reports.dashboards.teachings import (
    FIELDS,
    RENAMED,
    Search,
    described,
    find_teachings,
    flags,
)
from evaluation.reports.formats import shown
from evaluation.reports.runs.sections import model_sections
from evaluation.scoring.wording import model_names, rater_names
from surveys.base.prose import listed
from surveys.base.sheets import Column, Sheet, write_workbook

DETAILS = ("item_means", "group_scores", "rater_scores")


def scopes_with_results(scope: Scope) -> list[Scope]:
    """The same place under each questionnaire, starting with the one in view."""
    others = [replace(scope, analysis=a) for a in scope.analyses if a != scope.analysis]
    return [scope, *(other for other in others if other.results.exists())]


def provenance(scope: Scope) -> list[tuple[str, str]]:
    publication = getattr(scope.run, "publication", None)
    version = _("Version %(number)s") % {"number": publication.version} if publication else ""
    facts = [
        (_("Campaign"), scope.run.campaign.name),
        (_("Covers"), scope.name),
        (_("Run"), str(scope.run.number)),
        (_("Publication"), version or _("Not published")),
        (_("Policy"), scope.run.policy_name or _("Standard rules")),
    ]
    if scope.run.policy_change:
        facts.append((_("Why the policy changed"), scope.run.policy_change))
    return facts


def results_workbook(scope: Scope) -> bytes:
    scopes, sheets, about = scopes_with_results(scope), [], provenance(scope)
    for number, part in enumerate(scopes, start=1):
        prefix = f"{number} " if len(scopes) > 1 else ""
        sheets += [table.sheet(prefix) for table in _tables(part)]
        about += [
            (prefix + _("Questionnaire"), str(part.analysis.questionnaire)),
            (prefix + _("Official score"), model_names()[part.analysis.official]),
        ]
    note = _("Means and ranks stay within one questionnaire, and within what this file covers.")
    columns = [Column(_("About")), Column(_("Value"), width=90, wrap=True)]
    return write_workbook([*sheets, Sheet(_("About"), columns, [*about, (_("Note"), note)])])


def _tables(scope: Scope) -> Iterator[Table]:
    yield _teachings(scope)
    if overview := Overview.of(scope):
        yield _teachers(scope)
        yield _departments(scope)
        yield overview.indicators
        yield from (figure.table for figure in overview.figures)
        yield overview.heat_map
    if scope.department_id is None:
        yield from tables_of(model_sections(scope.analysis.account, scope.names, scope.grades))


def _scores(*titles: str) -> list[Column]:
    return [Column(title, "0.00") for title in titles]


def _teachings(scope: Scope) -> Table:
    analysis, notes = scope.analysis, flags()
    # Beside a plain score, the shrunken one would give a head the university's mean.
    models = ("weighted", "shrunken", "relative_bp", "eda_bp") if scope.viewer.is_office else ()
    item_means, *weighted = details = [f"detail__{name}" for name in DETAILS]
    found = find_teachings(scope, Search()).order_by(F("score").desc(nulls_last=True), "pk")
    columns = [
        *map(Column, (_("Teacher"), _("Staff ID"), _("Department"), _("Course code"), _("Course"))),
        Column(_("Section")),
        Column(_("Ballots"), "0"),
        Column(_("Invited"), "0"),
        Column(_("Response rate"), "0%"),
        *_scores(_("Score"), _("Interval from"), _("Interval to")),
        Column(_("Grade")),
        *(Column(t, "0") for t in (_("Rank"), _("Best plausible rank"), _("Worst plausible rank"))),
        Column(_("Tier"), "0"),
        Column(_("Chance that the quota grade is luck"), "0%"),
        Column(_("Note")),
        *_scores(*(model_names()[model] for model in models)),
        *_scores(*(item.code for item in scope.layout.items)),
        *_scores(*(scope.names[code] or code for code in analysis.groups)),
        *_scores(*(rater_names()[group] for group in analysis.raters)),
    ]
    marks = {
        "borderline": notes["borderline"],
        "low_response": notes["low-response"],
        "quota_tie": notes["tie"],
    }
    rows = []
    for row in described(scope, found.values(*FIELDS, *models, *details, **RENAMED)):
        said = [row["unscored"], row["visit"], *(text for key, text in marks.items() if row[key])]
        rows.append(
            [
                *map(row.get, ("teacher", "number", "department", "course_code", "course")),
                *map(row.get, ("section", "n")),
                row["invited"] or None,
                *map(row.get, ("rate", "score", "low", "high", "grade_name")),
                *(row["rank"] or (None, None, None)),
                row["tier"],
                row["quota_luck"],
                listed(filter(None, said)),
                *(shown(row[model]) for model in models),
                *(row[item_means] or ()),
                *(shown(value) for name in weighted for value in row[name] or ()),
            ]
        )
    return Table(_("Teachings"), columns, rows)


def _teachers(scope: Scope) -> Table:
    columns = [
        *map(Column, (_("Teacher"), _("Staff ID"), _("Department"))),
        *_scores(_("Score"), _("Interval from"), _("Interval to")),
        Column(_("Teachings"), "0"),
        Column(_("Ballots"), "0"),
        Column(_("Response rate"), "0%"),
    ]
    rows = [
        [t.name, t.number, t.department, t.score, *t.interval, t.teachings, t.ballots, t.rate]
        for t in teachers_in(scope)
    ]
    return Table(_("Teachers"), columns, rows)


def _departments(scope: Scope) -> Table:
    """Every level of the tree. Each includes the departments under it."""
    columns = [
        Column(_("Department")),
        *_scores(_("Score"), _("Interval from"), _("Interval to")),
        *(Column(title, "0") for title in (_("Teachings"), _("Teachers"), _("Ballots"))),
        Column(_("Response rate"), "0%"),
        *(Column(grade, "0") for grade in scope.grades),
        *_scores(*(item.code for item in scope.layout.items)),
    ]
    rows = []
    for pk in scope.tree.under(scope.department_id):
        if mean := scope.means.get(pk):
            part = department_part(scope, pk)
            figures = map(shown, (mean.score, mean.low, mean.high))
            counts = mean.teachings, mean.teachers, mean.n
            rows.append(
                [part.name, *figures, *counts, part.rate, *mean.grade_counts, *mean.item_means]
            )
    return Table(_("Departments"), columns, rows)
