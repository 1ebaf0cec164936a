"""Building reports, one or hundreds, in the same few queries."""

from collections import defaultdict
from collections.abc import Collection, Sequence

from django.db.models import Q, QuerySet
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from evaluation.reports.teacher import voices
from evaluation.reports.teacher.comparison import line_of, references_for
from evaluation.reports.teacher.figures import figures_of
from evaluation.reports.teacher.history import Past, histories_of, leading_up_to, trend_of
from evaluation.reports.teacher.plain_sql import fetch
from evaluation.reports.teacher.report import Report, Version
from evaluation.reports.visibility import reports_visible_to
from evaluation.scoring.models import DepartmentResult, TeachingResult
from surveys.base.audit import record
from surveys.roster.access import departments_overseen_by
from surveys.roster.models import Person

Status = TeachingResult.Status


def readable_results(viewer: Person) -> QuerySet[TeachingResult]:
    """The results that have a report for this person, with all that building one reads."""
    return (
        reports_visible_to(viewer)
        .select_related("analysis__run", "teacher", "teaching__section", "department")
        .defer("analysis__account", "analysis__trained", "analysis__run__voided")
    )


def read_report(result_id: int, viewer: Person) -> Report:
    """One report, or 404. Reading another person's goes in the audit trail."""
    return report_on(get_object_or_404(readable_results(viewer), pk=result_id), viewer)


def report_on(result: TeachingResult, viewer: Person, *, exported: bool = False) -> Report:
    """`result` comes from `readable_results(viewer)`."""
    own = result.teacher_id == viewer.pk
    [report] = build_reports([result], None if own else departments_overseen_by(viewer))
    if exported or not own:
        action = gettext_noop("Exported a report") if exported else gettext_noop("Read a report")
        record(viewer, action, f"{report.campaign}: {report.section}", person=result.teacher)
    return report


def build_reports(
    results: Sequence[TeachingResult], departments: Collection[int] | None
) -> list[Report]:
    """Reports on results of one run. Trends cover only `departments`; None means all."""
    run = results[0].analysis.run
    histories = histories_of({r.teacher_id for r in results}, {r.analysis_id for r in results})
    references = _references([r for r in results if r.status == Status.SCORED], histories)
    comments = voices.released_comments(run, [r.teaching_id for r in results if r.pk in references])
    named = voices.named_ratings(run, [r.teaching_id for r in results if r.status != Status.VOIDED])

    reports = []
    for result in results:
        history, rules = histories[result.teacher_id], result.analysis.rules
        this = next(past for past in history if past.id == result.pk)
        in_view = [p for p in history if departments is None or p.department in departments]
        scored = result.pk in references
        reports.append(
            Report(
                id=result.pk,
                teacher=str(result.teacher),
                teacher_number="" if result.teacher.is_erased else result.teacher.number,
                section=str(result.teaching.section),
                department=result.department.name,
                term=this.term,
                campaign=this.campaign_name,
                questionnaire=this.questionnaire_name,
                policy=run.policy_name or _("Standard rules"),
                policy_change=run.policy_change,
                version=this.version if this.is_released else None,
                versions=_versions(this, history),
                status=result.status,
                void_reason=result.detail.get("void_reason", ""),
                threshold=rules["threshold"],
                ballots=result.n,
                invited=result.invited,
                response_rate=result.response_rate,
                min_response_rate=rules["min_response_rate"],
                low_response=result.low_response,
                figures=figures_of(result, references[result.pk]) if scored else None,
                trend=trend_of(leading_up_to(this, in_view)) if scored else [],
                trend_is_partial=len(in_view) < len(history),
                named_ratings=named.get(result.teaching_id, []),
                comments=comments.get(result.teaching_id, []),
                reply=this.reply or "",
                replied_at=this.replied_at,
            )
        )
    return reports


def _versions(this: Past, history: list[Past]) -> list[Version]:
    return [
        Version(past.version, past.id, past.visible_from, past.appeals_until, past.reason or "")
        for past in history
        if (past.campaign, past.teaching) == (this.campaign, this.teaching)
        and past.version
        and past.visible_from
        and past.appeals_until
        and past.is_released
    ]


def _references(
    scored: list[TeachingResult], histories: dict[int, list[Past]]
) -> dict[int, list[DepartmentResult]]:
    """By result, the means that it is compared with."""
    if not scored:
        return {}
    taught_in = {
        result.pk: {
            past.department
            for past in histories[result.teacher_id]
            if past.analysis == result.analysis_id and past.exact is not None
        }
        for result in scored
    }
    parents = dict(fetch("SELECT id, parent_id FROM roster_department"))
    needed = {unit for own in set().union(*taught_in.values()) for unit in line_of(own, parents)}
    units: dict[int, dict[int | None, DepartmentResult]] = defaultdict(dict)
    for unit in DepartmentResult.objects.select_related("department").filter(
        Q(department__in=needed - {None}) | Q(department=None),
        analysis__in={result.analysis_id for result in scored},
    ):
        units[unit.analysis_id][unit.department_id] = unit
    return {
        r.pk: references_for(r.department_id, taught_in[r.pk], units[r.analysis_id], parents)
        for r in scored
    }
