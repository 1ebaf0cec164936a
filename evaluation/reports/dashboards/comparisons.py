"""The parts of a scope side by side: its departments or, failing those, its teachers."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypeVar

from django.urls import reverse
from django.utils.translation import gettext as _

from evaluation.reports.charts import plots
from evaluation.reports.charts.figures import Figure
from evaluation.reports.charts.tables import Link, Shaded, Table
from evaluation.reports.dashboards.means import mean_of_each
from evaluation.reports.dashboards.scope import Scope
from evaluation.reports.dashboards.teachers import teachers_in
from evaluation.reports.formats import shown
from evaluation.scoring.models import DepartmentResult
from surveys.base.prose import paragraph
from surveys.base.sheets import Column

T = TypeVar("T")

MOST_PARTS = 50
#: Where the heat map's shades begin, as shares of the scale's range.
SHADE_STEPS = (0.02, 0.05, 0.1)


class Part(NamedTuple):
    name: str
    score: float
    low: float | None
    high: float | None
    teachings: int
    ballots: int
    invited: int
    item_means: Sequence[float | None]

    @property
    def rate(self) -> float | None:
        return self.ballots / self.invited if self.invited else None

    @classmethod
    def of(cls, name: str, mean: DepartmentResult) -> "Part":
        counts = mean.teachings, mean.n, mean.invited
        return cls(name, mean.score, mean.low, mean.high, *counts, mean.item_means)


@dataclass(frozen=True)
class Comparison:
    scope: Scope
    whole: DepartmentResult
    kind: str  # the heading over the parts' names
    title: str
    parts: list[Part]
    total: int  # before the middle of a long list was left out

    def table(self) -> Table:
        columns = [
            Column(self.kind),
            *(Column(title, "0.00") for title in (_("Score"), _("From"), _("To"))),
            Column(_("Teachings"), "0"),
            Column(_("Ballots"), "0"),
            Column(_("Response rate"), "0%"),
        ]
        rows = [
            [p.name, *map(shown, (p.score, p.low, p.high)), p.teachings, p.ballots, p.rate]
            for p in self.parts
        ]
        return Table(self.title, columns, rows)

    def scores(self) -> Figure:
        estimates = [(str(p.name), p.score, p.low, p.high) for p in self.parts]
        spec = plots.intervals(
            estimates, _("Mean score, with its 95%% interval") % {}, self.whole.score
        )
        note = _(
            "The dashed line is the mean of all. Where a bar crosses it, the difference may be "
            "chance."
        )
        if self.total > len(self.parts):
            cut = _("Only the %(count)s highest and lowest of %(total)s are shown.")
            note = paragraph([note, cut % {"count": len(self.parts), "total": self.total}])
        return Figure(spec, self.table(), note)

    def rates(self) -> Figure | None:
        if not self.whole.invited:
            return None
        columns = [Column(self.kind), Column(_("Ballots"), "0"), Column(_("Invited"), "0")]
        rows = [[part.name, part.ballots, part.invited, part.rate] for part in self.parts]
        table = Table(_("Response rates"), [*columns, Column(_("Response rate"), "0%")], rows)
        names, rates = [p.name for p in self.parts], {"": [p.rate for p in self.parts]}
        spec = plots.bars(names, rates, _("Response rate"), number_format="~%", most=1)
        return Figure(
            spec, table, _("Over scored teachings: withheld and voided ones are left out.")
        )

    def heat_map(self) -> Table:
        scale = self.scope.layout.scale
        steps = [step * (scale.highest - scale.lowest) for step in SHADE_STEPS]

        def shaded(value: float | None, usual: float | None) -> Shaded | None:
            if value is None or usual is None:
                return None
            depth = sum(abs(value - usual) >= step for step in steps)
            return Shaded(value, 4 + depth if value > usual else 4 - depth)

        number_format = "0.00" if scale.highest <= 10 else "0.0"
        columns = [Column(item.code, number_format) for item in self.scope.layout.items]
        usual = self.whole.item_means
        rows = [[part.name, *map(shaded, part.item_means, usual)] for part in self.parts]
        rows.append([self.scope.name, *usual])
        return Table(_("Indicator heat map"), [Column(self.kind), *columns], rows, self.scope.names)


def compare_parts(scope: Scope, whole: DepartmentResult) -> Comparison:
    below = [pk for pk in scope.tree.children(scope.department_id) if pk in scope.means]
    # A department that holds every teaching has nothing to be compared with: look inside it.
    while len(below) == 1 and scope.means[below[0]].teachings == whole.teachings:
        below = [pk for pk in scope.tree.children(below[0]) if pk in scope.means]
    if not below:
        return _teachers(scope, whole)
    below.sort(key=lambda pk: -scope.means[pk].score)
    parts = [department_part(scope, pk) for pk in _ends(below)]
    return Comparison(scope, whole, _("Department"), _("Departments compared"), parts, len(below))


def department_part(scope: Scope, pk: int) -> Part:
    name = Link(scope.tree.departments[pk].name, scope.address("dashboard", department=pk))
    return Part.of(name, scope.means[pk])


def _ends(ordered: list[T]) -> list[T]:
    half = MOST_PARTS // 2
    return ordered if len(ordered) <= MOST_PARTS else ordered[:half] + ordered[-half:]


def _teachers(scope: Scope, whole: DepartmentResult) -> Comparison:
    teachers = teachers_in(scope)
    kept, item_means = _ends(teachers), defaultdict(list)
    theirs = scope.scored.filter(teacher__in=[teacher.pk for teacher in kept]).order_by("pk")
    for pk, means in theirs.values_list("teacher", "detail__item_means"):
        item_means[pk].append(means)
    parts = []
    for teacher in kept:
        means = mean_of_each(item_means[teacher.pk])
        name = Link(teacher.name, reverse("dossier", args=[teacher.pk]))
        counts = teacher.teachings, teacher.ballots, teacher.invited
        parts.append(Part(name, teacher.exact, *teacher.interval, *counts, means))
    return Comparison(scope, whole, _("Teacher"), _("Teachers compared"), parts, len(teachers))
