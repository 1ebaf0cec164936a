"""A run's means cover the departments of its day, wherever those have moved since."""

import pytest

from evaluation.reports.dashboards.scope import scope_for
from evaluation.reports.dashboards.trends import trend_of
from surveys.roster.models import Department
from tests.evaluation.reports.dashboards.scored import add_teachers, ballots, score
from tests.evaluation.reports.teacher.test_corrections import BOTH, means


@pytest.fixture
def statistics(cast):
    """A part of mathematics."""
    return Department.objects.create(name="Statistics", parent=cast.maths)


def publish(cast, *teachings):
    every = [*teachings, *add_teachers(cast, cast.arts, 6, "A")]
    return score(cast, dict.fromkeys(every, ballots(3, 3, 3, 3, 3)), publish=True)


def move_out(department):
    Department.objects.filter(pk=department.pk).update(parent=None)


def test_a_move_gives_a_teacher_no_second_mean_to_subtract(cast, statistics):
    """Mathematics less statistics is the teacher and one colleague."""
    second = cast.add_teaching("ST101-01", cast.teacher)
    second.section.department = statistics
    second.section.save()
    run = publish(cast, second, *add_teachers(cast, statistics, 2, "S"))
    before = means(run, cast.teaching), means(run, second)
    move_out(statistics)
    assert (means(run, cast.teaching), means(run, second)) == before == (BOTH, BOTH)


def test_a_head_gets_no_mean_that_covers_a_department_which_has_left(cast, statistics):
    """Less the teachings that the head can see, it would be the one statistician's score."""
    run = publish(cast, *add_teachers(cast, statistics, 1, "S"))
    cast.campaign = cast.add_campaign("Later")
    later = score(cast, publish=True)
    assert means(run, cast.teaching, cast.head) == BOTH
    assert trend_of(scope_for(cast.head, later.pk))
    move_out(statistics)
    assert means(run, cast.teaching, cast.head) == ["Whole university"]
    assert trend_of(scope_for(cast.head, later.pk)) is None
    assert trend_of(scope_for(cast.office, later.pk, department=cast.maths.pk))
