"""Building reports, one or hundreds, in the same few queries."""

from collections.abc import Sequence

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from evaluation.reports.formats import shown
from evaluation.reports.teacher import voices
from evaluation.reports.teacher.figures import figures_of
from evaluation.reports.teacher.history import Past, histories_of, leading_up_to, trend_of
from evaluation.reports.teacher.references import references_of
from evaluation.reports.teacher.report import Report, Version
from evaluation.reports.visibility import reports_visible_to
from evaluation.scoring.models import TeachingResult
from surveys.base.audit import record
from surveys.base.prepared import planned_once
from surveys.roster.access import departments_overseen_by
from surveys.roster.models import Person

Status = TeachingResult.Status

#: No rank and no shrunken score: both say how other people's teaching scored.
READ = (
    *("status", "n", "invited", "low_response", "score", "exact", "low", "high", "grade"),
    *("borderline", "tier", "quota_luck", "weighted", "detail", "department__name"),
    *(f"analysis__{name}" for name in ("questionnaire", "rules", "official", "weights", "groups")),
    *(f"analysis__{name}" for name in ("raters", "cutoffs", "grades", "tiers")),
    *(f"analysis__run__{n}" for n in ("campaign", "policy_name", "policy_change", "created_at")),
    *(f"teacher__{name}" for name in ("name", "number", "is_erased")),
    *(f"teaching__section__{name}" for name in ("code", "course_name")),
)


def readable_results(viewer: Person) -> QuerySet[TeachingResult]:
    """The results that have a report for this person, with all that building one reads."""
    return (
        reports_visible_to(viewer)
        .select_related("analysis__run", "teacher", "teaching__section", "department")
        .only(*READ)
    )


def readable_result(viewer: Person, result_id: int) -> TeachingResult:
    """Or 404."""
    results = readable_results(viewer)
    with planned_once():
        return get_object_or_404(results, pk=result_id)


def read_report(result_id: int, viewer: Person) -> Report:
    """One report, or 404. Reading another person's goes in the audit trail."""
    return report_on(readable_result(viewer, result_id), viewer)


def report_on(result: TeachingResult, viewer: Person, *, exported: bool = False) -> Report:
    """`result` comes from `readable_results(viewer)`."""
    [report] = build_reports([result], viewer)
    if exported or result.teacher_id != viewer.pk:
        action = gettext_noop("Exported a report") if exported else gettext_noop("Read a report")
        record(viewer, action, f"{report.campaign}: {report.section}", person=result.teacher)
    return report


def build_reports(results: Sequence[TeachingResult], viewer: Person) -> list[Report]:
    """Reports on results of one run, with only the trends and means that `viewer` may see."""
    run, overseen = results[0].analysis.run, departments_overseen_by(viewer)
    histories = histories_of({r.teacher_id for r in results}, {r.analysis_id for r in results})
    references = references_of(
        [r for r in results if r.status == Status.SCORED], histories, overseen
    )
    comments = voices.released_comments(run, [r.teaching_id for r in results if r.pk in references])
    named = voices.named_ratings(run, [r.teaching_id for r in results if r.status != Status.VOIDED])

    reports = []
    for result in results:
        history, rules = histories[result.teacher_id], result.analysis.rules
        this = next(past for past in history if past.id == result.pk)
        in_view = history
        if overseen is not None and result.teacher_id != viewer.pk:
            in_view = [past for past in history if past.department in overseen]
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
        Version(
            number=past.version,
            report_id=past.id,
            published_at=past.visible_from,
            appeals_until=past.appeals_until,
            reason=past.reason or "",
            score=shown(past.exact),
        )
        for past in history
        if (past.campaign, past.teaching) == (this.campaign, this.teaching)
        and past.version
        and past.visible_from
        and past.appeals_until
        and past.is_released
    ]
