"""The list of teachings, for the page and the workbook."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from django.db.models import F, FloatField, Q, QuerySet
from django.db.models.functions import Cast, NullIf
from django.utils.translation import gettext as _

from evaluation.reports.dashboards.scope import SCORED, Scope
from evaluation.reports.dashboards.standings import Rank, Visits, department_ranks
from evaluation.scoring.models import TeachingResult
from surveys.roster.models import Person

SORTS = {
    "rank": "rank",  # ranks within a department come in the same order
    "score": "score",
    "teacher": "teacher__name",
    "course": "teaching__section__course_name",
    "ballots": "n",
    "rate": "rate",
    "tier": "tier",
    "luck": "quota_luck",
}
FIELDS = (
    *("pk", "status", "n", "invited", "rate", "score", "low", "high", "grade", "tier"),
    *("rank", "rank_best", "rank_worst", "borderline", "low_response", "quota_luck", "quota_tie"),
    *("teacher_id", "teacher__name", "teacher__number", "teacher__is_erased", "department_id"),
)
RENAMED = {
    "course": F("teaching__section__course_name"),
    "course_code": F("teaching__section__course_code"),
    "section": F("teaching__section__code"),
}

Row = dict[str, Any]


def flags() -> dict[str, str]:
    return {
        "visit": _("Deserves a visit"),
        "borderline": _("Borderline grade"),
        "low-response": _("Low response"),
        "tie": _("Tied at a quota's edge"),
        "withheld": _("Too few answers"),
        "voided": _("Voided"),
    }


def teacher_label(name: str, number: str, is_erased: bool) -> tuple[str, str]:
    """A teacher's name and ID, as `Person` would give them."""
    if name:
        return name, number
    return str(Person(number=number, is_erased=is_erased)), "" if is_erased else number


@dataclass(frozen=True)
class Search:
    text: str = ""
    grade: int | None = None
    tier: int | None = None
    teacher: int | None = None
    flag: str = ""


def find_teachings(scope: Scope, search: Search) -> QuerySet[Any, Any]:
    """Rows for `described`, which can be sorted by `SORTS`."""
    results = scope.results
    for word in search.text.split()[:8]:
        results = results.filter(
            Q(teacher__name__icontains=word)
            | Q(teacher__number__iexact=word)
            | Q(teaching__section__course_name__icontains=word)
            | Q(teaching__section__course_code__icontains=word)
            | Q(teaching__section__code__icontains=word)
        )
    exactly = {"grade": search.grade, "tier": search.tier, "teacher": search.teacher}
    results = results.filter(**{name: pk for name, pk in exactly.items() if pk is not None})
    conditions = {
        "borderline": Q(borderline=True),
        "low-response": Q(low_response=True),
        "tie": Q(quota_tie=True),
        "withheld": Q(status=TeachingResult.Status.WITHHELD),
        "voided": Q(status=TeachingResult.Status.VOIDED),
    }
    if search.flag == "visit":
        conditions["visit"] = Visits(scope).condition()
    rate = Cast("n", FloatField()) / NullIf("invited", 0, output_field=FloatField())
    return results.filter(conditions.get(search.flag, Q())).annotate(rate=rate)


def described(scope: Scope, rows: Iterable[Row], *, ranked: bool = True) -> list[Row]:
    """Add what a list shows to rows that have `FIELDS` and `RENAMED`."""
    within = department_ranks(scope) if ranked and scope.department_id else None
    visits, statuses = Visits(scope), {k: str(v) for k, v in TeachingResult.Status.choices}
    rows = list(rows)
    for row in rows:
        stored = row.pop("rank"), row.pop("rank_best"), row.pop("rank_worst")
        if not ranked or stored[0] is None:
            row["rank"] = None
        else:
            row["rank"] = Rank(*stored) if within is None else within[row["pk"]]
        row["teacher"], row["number"] = teacher_label(
            row["teacher__name"], row["teacher__number"], row["teacher__is_erased"]
        )
        row["department"] = scope.tree.departments[row["department_id"]].name
        row["grade_name"] = None if row["grade"] is None else scope.grades[row["grade"]]
        row["visit"] = visits.reason(row["department_id"], row["score"], row["high"])
        row["unscored"] = "" if row["status"] == SCORED else statuses[row["status"]]
    return rows
