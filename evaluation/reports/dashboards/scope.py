"""What a dashboard is about: one run, one questionnaire, and the university or one department."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any
from urllib.parse import urlencode

from django.db.models import QuerySet
from django.http import Http404
from django.shortcuts import get_object_or_404
from django.urls import reverse
from django.utils.translation import gettext as _

from evaluation.reports.dashboards.means import department_means
from evaluation.reports.names import grade_name, indicator_names
from evaluation.reports.visibility import (
    may_see_university_mean,
    reports_visible_to,
    runs_visible_to,
)
from evaluation.scoring.models import Analysis, DepartmentResult, Run, TeachingResult
from surveys.base.alphabet import alphabetical
from surveys.indicators.layout import Layout
from surveys.roster.access import departments_overseen_by
from surveys.roster.departments import line_of
from surveys.roster.models import Department, Person

SCORED = TeachingResult.Status.SCORED


def dashboard_runs(viewer: Person) -> QuerySet[Run]:
    return runs_visible_to(viewer).select_related("campaign", "publication")


def analyses_of(run: Run) -> list[Analysis]:
    return list(run.analyses.select_related("questionnaire").order_by("questionnaire"))


@dataclass(frozen=True)
class Tree:
    """The departments that a viewer oversees, each after its parent."""

    departments: dict[int, Department]
    #: A department, then its ancestors as far as the viewer oversees them.
    lines: dict[int, list[int]]

    @classmethod
    def of(cls, viewer: Person) -> "Tree":
        overseen = departments_overseen_by(viewer)
        every = Department.objects.only("name", "parent")
        known = {d.pk: d for d in (every if overseen is None else every.filter(pk__in=overseen))}
        parents = {pk: department.parent_id for pk, department in known.items()}
        lines = {pk: [up for up in line_of(pk, parents) if up and up in known] for pk in known}
        order = sorted(
            known, key=lambda pk: [alphabetical(known[up].name) for up in reversed(lines[pk])]
        )
        return cls({pk: known[pk] for pk in order}, lines)

    def under(self, root: int | None) -> list[int]:
        return [pk for pk in self.departments if root is None or root in self.lines[pk]]

    def children(self, parent: int | None) -> list[int]:
        return [pk for pk in self.departments if [*self.lines[pk], None][1] == parent]

    def choices(self) -> list[tuple[int, str]]:
        return [
            (pk, "· " * (len(self.lines[pk]) - 1) + department.name)
            for pk, department in self.departments.items()
        ]


@dataclass(frozen=True)
class Scope:
    viewer: Person
    run: Run
    analyses: list[Analysis]  # all of the run's
    analysis: Analysis
    tree: Tree
    department_id: int | None  # None, the university, is for the office alone

    @property
    def name(self) -> str:
        if self.department_id is None:
            return _("Whole university")
        return self.tree.departments[self.department_id].name

    @cached_property
    def layout(self) -> Layout:
        return self.analysis.questionnaire.layout

    @cached_property
    def grades(self) -> list[str]:
        return [grade_name(self.analysis, n) for n in range(len(self.analysis.grades))]

    @cached_property
    def names(self) -> dict[str, str]:
        return indicator_names(self.layout.indicators)

    @cached_property
    def results(self) -> QuerySet[TeachingResult]:
        results = reports_visible_to(self.viewer).filter(analysis=self.analysis)
        if self.department_id is None:
            return results
        return results.filter(department__in=self.tree.under(self.department_id))

    @property
    def scored(self) -> QuerySet[TeachingResult]:
        return self.results.filter(status=SCORED)

    @cached_property
    def means(self) -> dict[int | None, DepartmentResult]:
        """By department, for those that the viewer may see. None is the university."""
        every = {mean.department_id: mean for mean in self.analysis.departments.all()}
        means = department_means(self.analysis, every, self.tree.lines)
        overseen = None if self.viewer.is_office else self.tree.departments.keys()
        if None in every and may_see_university_mean(self.analysis, overseen):
            means[None] = every[None]
        return means

    @property
    def mean(self) -> DepartmentResult | None:
        return self.means.get(self.department_id)

    @property
    def university(self) -> DepartmentResult | None:
        """To compare a department with."""
        return None if self.department_id is None else self.means.get(None)

    def address(self, route: str, run_id: int | None = None, **query: Any) -> str:
        """Another page about the same thing, unless `query` says otherwise."""
        ours = {"questionnaire": self.analysis.questionnaire_id, "department": self.department_id}
        given = {name: value for name, value in (ours | query).items() if value is not None}
        return f"{reverse(route, args=[run_id or self.run.pk])}?{urlencode(given)}"

    @property
    def trail(self) -> list[tuple[str, str]]:
        """The name and address of each level above this one."""
        if self.department_id is None:
            return []
        above = self.tree.lines[self.department_id][:0:-1]
        levels: dict[int | None, str] = (
            {None: _("Whole university")} if self.viewer.is_office else {}
        )
        levels |= {pk: self.tree.departments[pk].name for pk in above}
        return [(name, self.address("dashboard", department=pk)) for pk, name in levels.items()]

    @property
    def tabs(self) -> list[tuple[str, str, str]]:
        """Route, address and label."""
        labels = {
            "dashboard": _("Overview"),
            "dashboard-teachings": _("Teachings"),
            "dashboard-teachers": _("Teachers"),
        }
        if self.viewer.is_office:
            labels["run-models"] = _("Models")
        return [(route, self.address(route), label) for route, label in labels.items()]


def scope_for(
    viewer: Person, run_id: int, questionnaire: int | None = None, department: int | None = None
) -> Scope:
    """Raises 404 for whatever is not the viewer's. What is not asked for is the widest choice."""
    run, tree = get_object_or_404(dashboard_runs(viewer), pk=run_id), Tree.of(viewer)
    analyses = analyses_of(run)
    asked = [a for a in analyses if questionnaire in (None, a.questionnaire_id)]
    places: list[int | None] = [department]
    if department is not None and department not in tree.departments:
        places = []
    elif department is None and not viewer.is_office:
        places = [*tree.children(None)]
    if not asked or not places:
        raise Http404
    choices = [(analysis, place) for place in places for analysis in asked]
    if len(choices) > 1:
        means = DepartmentResult.objects.filter(analysis__in=asked)
        sizes: dict[tuple[int, int | None], int]
        sizes = {(a, d): n for a, d, n in means.values_list("analysis", "department", "teachings")}
        choices.sort(key=lambda choice: -sizes.get((choice[0].pk, choice[1]), 0))
    return Scope(viewer, run, analyses, choices[0][0], tree, choices[0][1])
