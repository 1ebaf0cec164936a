from types import SimpleNamespace

from evaluation.reports.teacher.comparison import references_for

FACULTY, MATHS, PHYSICS = 1, 2, 3
PARENTS = {FACULTY: None, MATHS: FACULTY, PHYSICS: FACULTY}


def shown(department, taught_in, teachers):
    """`teachers` counts each unit's, the reader included; each has one teaching there."""
    units = {
        u: SimpleNamespace(unit=u, parent=PARENTS.get(u), teachers=n, teachings=n)
        for u, n in teachers.items()
    }
    return [found.unit for found in references_for(department, taught_in, units)]


def test_a_department_with_enough_colleagues_is_shown_beside_the_university():
    assert shown(MATHS, [], {MATHS: 3, FACULTY: 10, None: 50}) == [MATHS, None]


def test_a_department_with_one_colleague_gives_way_to_its_faculty():
    assert shown(MATHS, [], {MATHS: 2, FACULTY: 10, None: 50}) == [FACULTY, None]


def test_two_means_that_differ_by_one_colleague_are_not_both_shown():
    assert shown(MATHS, [], {MATHS: 9, FACULTY: 9, None: 10}) == [None]


def test_two_reports_side_by_side_give_no_colleague_away():
    teachers = {MATHS: 5, PHYSICS: 2, FACULTY: 6, None: 50}
    assert shown(MATHS, [PHYSICS], teachers) == [MATHS, None]
    assert shown(PHYSICS, [MATHS], teachers) == [None]


def test_nothing_is_shown_when_the_university_has_one_other_teacher():
    assert shown(MATHS, [], {MATHS: 2, FACULTY: 2, None: 2}) == []
