"""Who may read which results. Pages, exports and the API all fetch through these."""

from collections.abc import Collection

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from evaluation.reports.models import Publication
from evaluation.scoring.models import Analysis, DepartmentResult, Run, TeachingResult
from surveys.roster.access import departments_overseen_by
from surveys.roster.models import Person

FEWEST_OTHER_TEACHERS = 5


def released_publications() -> QuerySet[Publication]:
    return Publication.objects.filter(visible_from__lte=timezone.now())


def current_publications() -> QuerySet[Publication]:
    """The latest released version of each campaign."""
    later = released_publications().filter(
        campaign=OuterRef("campaign"), version__gt=OuterRef("version")
    )
    return released_publications().exclude(Exists(later))


def runs_visible_to(person: Person) -> QuerySet[Run]:
    """Finished runs whose dashboards a person may open: heads see only what is published."""
    runs = Run.objects.filter(finished_at__isnull=False, trial=False)
    if person.is_office:
        return runs
    return (
        runs.filter(publication__visible_from__lte=timezone.now())
        if person.is_head
        else runs.none()
    )


def reports_visible_to(person: Person) -> QuerySet[TeachingResult]:
    """The office reads all. Others read published results: their own, and their departments'."""
    departments = departments_overseen_by(person)
    if departments is None:
        return TeachingResult.objects.filter(analysis__run__trial=False)
    return TeachingResult.objects.filter(
        Q(teacher=person) | Q(department__in=departments),
        analysis__run__publication__visible_from__lte=timezone.now(),
    )


def analyses_reaching_beyond(overseen: Collection[int]) -> QuerySet[DepartmentResult, int]:
    """Ids of the analyses whose means for these departments cover one that is no longer among them.

    A head could subtract the teachings that they see from such a mean.
    """
    moved_away = DepartmentResult.objects.filter(parent__in=overseen)
    return moved_away.exclude(department__in=overseen).values_list("analysis", flat=True)


def may_see_university_mean(analysis: Analysis, overseen: Collection[int] | None) -> bool:
    """A head can subtract their departments' teachings from it. What is left must be a crowd.

    In a correction it must also be the first version's crowd, or the two would give the change.
    """
    if overseen is None:
        return True
    others = TeachingResult.objects.filter(score__isnull=False).exclude(department__in=overseen)
    teachers = others.filter(analysis=analysis).values("teacher").distinct()
    if teachers[:FEWEST_OTHER_TEACHERS].count() < FEWEST_OTHER_TEACHERS:
        return False
    first = Analysis.objects.filter(
        run__campaign=analysis.run.campaign_id,
        run__publication__version=1,
        questionnaire=analysis.questionnaire_id,
    ).values_list("pk", flat=True)
    if (earlier := first.first()) in (None, analysis.pk):
        return True
    teachings = others.values_list("teaching", flat=True)
    return set(teachings.filter(analysis=earlier)) == set(teachings.filter(analysis=analysis))
