"""What the office marks on each column of a table, and the plan that follows from it."""

from dataclasses import asdict, dataclass

from django.http import QueryDict
from django.utils.translation import gettext as _

from evaluation.scoring.tables import TablePlan, plan_table
from models_engine.answers import LARGEST_MEASURE
from models_engine.scales import SCALES
from surveys.base.column_memory import recall_mapping, remember_mapping
from surveys.base.errors import Refused
from surveys.base.sheets import Problems, Table, to_number
from surveys.campaigns.ratings.upload import Upload
from surveys.indicators.steps import typed

PURPOSE = "study"
INDICATORS = ("benefit", "cost")


@dataclass(frozen=True)
class Mark:
    """As typed."""

    header: str
    role: str = ""  # a key of `role_titles`
    group: str = ""
    low: str = ""
    high: str = ""


def role_titles() -> dict[str, str]:
    return {
        "": _("Not used"),
        "name": _("Name of the row"),
        "benefit": _("Indicator: higher is better"),
        "cost": _("Cost: lower is better"),
        "overall": _("Overall result, for the networks to learn"),
    }


def marks_for(upload: Upload, post: QueryDict) -> list[Mark]:
    """As posted or, for a file that is new to the page, as remembered or guessed."""
    headers = upload.table.headers
    if upload.is_mapped:
        parts = ("role", "group", "low", "high")
        return [
            Mark(header, *(typed(post, f"{part}{n}")[:200] for part in parts))
            for n, header in enumerate(headers)
        ]
    if remembered := recall_mapping(PURPOSE, headers):
        return [Mark(**remembered[header]) for header in headers]
    return _guessed(upload.table)


def remember_marks(marks: list[Mark]) -> None:
    by_header = {mark.header: asdict(mark) for mark in marks}
    remember_mapping(PURPOSE, by_header, by_header)


def _guessed(table: Table) -> list[Mark]:
    try:
        plan = plan_table(table, scale="measured")
    except Refused:
        return [Mark(header) for header in table.headers]
    roles = dict.fromkeys(plan.names, "name") | dict.fromkeys(plan.items, "benefit")
    roles[plan.overall] = "overall"
    return [Mark(h, roles.get(h, ""), plan.indicator_groups.get(h, "")) for h in table.headers]


def plan_from(marks: list[Mark], scale: str) -> TablePlan:
    items = [mark for mark in marks if mark.role in INDICATORS]
    overall = [mark.header for mark in marks if mark.role == "overall"]
    problems = Problems()
    if not items:
        problems.add(_("Mark at least one column as an indicator."))
    if len(overall) > 1:
        problems.add(_("Only one column can be the overall result."), values=overall)
    if scale not in SCALES:
        problems.add(_("Choose what kind of values the table holds."))
    if clashes := {mark.group for mark in items} & {mark.header for mark in items}:
        problems.add(_("A group cannot have the same name as an indicator."), values=clashes)
    ranges = {}
    for mark in (mark for mark in items if mark.low or mark.high):
        low, high = to_number(mark.low), to_number(mark.high)
        if low is None or high is None or not -LARGEST_MEASURE <= low < high <= LARGEST_MEASURE:
            message = _("A fixed range needs two numbers, the lower one first.")
            problems.add(message, column=mark.header)
        else:
            ranges[mark.header] = (low, high)
    problems.refuse_if_any()
    return TablePlan(
        items=[mark.header for mark in items],
        scale=scale,
        overall="".join(overall),
        names=[mark.header for mark in marks if mark.role == "name"],
        costs=[mark.header for mark in items if mark.role == "cost"],
        indicator_groups={mark.header: mark.group for mark in items if mark.group},
        ranges=dict(ranges),
    )
