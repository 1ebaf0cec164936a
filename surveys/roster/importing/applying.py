"""Writing a plan to the database, in bulk."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any, TypeVar

from django.db import connection, models

from surveys.base.bulk import insert_rows
from surveys.base.sheets import fold
from surveys.roster.importing.matching import ListedSection
from surveys.roster.importing.plan import Plan
from surveys.roster.importing.roster import person_key
from surveys.roster.importing.stored import departments_by_key
from surveys.roster.models import Department, Enrolment, Person, Section, Teaching, Term
from surveys.roster.sign_offs import void_sign_offs
from surveys.roster.usage import unused

BATCH = 5000

T = TypeVar("T")


def apply_plan(plan: Plan, term: Term) -> None:
    """Call it in the transaction that made the plan, holding the term's lock."""
    Department.objects.bulk_create(Department(name=name) for name in plan.new_departments.values())
    departments = {key: one.pk for key, one in departments_by_key().items()}
    person_ids = _write_people(plan, departments)
    section_ids = _write_sections(plan, term, departments)
    for model, column, pairs in (
        (Teaching, "teacher_id", plan.new_teachings),
        (Enrolment, "student_id", plan.each_new_enrolment()),
    ):
        rows = ((section_ids[section], person_ids[key]) for section, key in pairs)
        insert_rows(model, ["section_id", column], rows)
    for ids in _batches([one.pk for _section, one in plan.returning_teachings]):
        Teaching.objects.filter(pk__in=ids).update(left_out=False, dropped=False)
    for ids in _batches([one.pk for _section, one in plan.dropped_teachings]):
        Teaching.objects.filter(pk__in=ids).update(left_out=True, dropped=True)
        unused(Teaching.objects.filter(pk__in=ids)).delete()
    _run_on_pairs(
        f"DELETE FROM {Enrolment._meta.db_table}"
        " WHERE (section_id, student_id) IN (SELECT column1, column2 FROM {given})",
        [(section.pk, student) for section, student in plan.dropped_enrolments],
    )
    void_sign_offs(term.pk, _changed_departments(plan, term, section_ids))


def _write_people(plan: Plan, departments: dict[str, int]) -> dict[str, int]:
    insert_rows(
        Person,
        ["number", "name", "email", "department_id", "home_class", "is_student", "is_teacher"],
        (
            (*new[:3], departments[fold(new.department)] if new.department else None, *new[4:])
            for new in plan.new_people
        ),
    )
    _update(Person, [(one.pk, changes) for one, changes in plan.changed_people], departments)
    ids = {key: person.pk for key, person in plan.stored.people.items()}
    new = Person.objects.filter(pk__gt=max(ids.values(), default=0)).values_list("number", "pk")
    return ids | {person_key(number): pk for number, pk in new}


def _write_sections(
    plan: Plan, term: Term, departments: dict[str, int]
) -> dict[ListedSection, int]:
    """Returns the id of every section that gains a teacher or a student, or is new."""
    _update(Section, [(one.pk, changes) for one, changes in plan.changed_sections], departments)
    insert_rows(
        Section,
        ["term_id", "code", "course_code", "course_name", "course_type", "department_id"],
        (
            (term.pk, listed.code, listed.course_code, name, kind, departments[fold(department)])
            for listed, name, kind, department in plan.new_sections
        ),
    )
    for sections, dropped in ((plan.returning_sections, False), (plan.dropped_sections, True)):
        for batch in _batches([one.pk for one in sections]):
            Section.objects.filter(pk__in=batch).update(left_out=dropped, dropped=dropped)
    rows = term.sections.values_list("course_code", "code", "pk")
    ids = {(course, code): pk for course, code, pk in rows}
    gaining = {*plan.new_enrolments, *(section for section, _key in plan.new_teachings)}
    return {
        one: one.stored.pk if one.stored else ids[one.course_code, one.code]
        for one in gaining.union(new.listed for new in plan.new_sections)
    }


def _changed_departments(plan: Plan, term: Term, gaining: dict[ListedSection, int]) -> set[int]:
    pairs = (
        *plan.changed_sections,
        *plan.returning_teachings,
        *plan.dropped_teachings,
        *plan.dropped_enrolments,
    )
    before = {*plan.returning_sections, *plan.dropped_sections, *(pair[0] for pair in pairs)}
    changed = {*gaining.values(), *(one.pk for one in before)}
    found = {one.department_id for one in before}
    for pk, *departments in term.sections.values_list(
        "pk", "department", "merged_into__department"
    ):
        if pk in changed:
            found.update(filter(None, departments))
    return found


def _update(
    model: type[models.Model], rows: list[tuple[int, dict[str, Any]]], departments: dict[str, int]
) -> None:
    """One statement per column and batch: `bulk_update` would build a CASE of every row."""
    columns = defaultdict(list)
    for pk, changes in rows:
        for name, value in changes.items():
            if name == "department":
                columns["department_id"].append((pk, departments[fold(value)]))
            else:
                columns[name].append((pk, value))
    for column, pairs in columns.items():
        _run_on_pairs(
            f"UPDATE {model._meta.db_table} SET {column} = given.column2"
            " FROM {given} WHERE id = given.column1",
            pairs,
        )


def _run_on_pairs(sql: str, pairs: Sequence[tuple[int, Any]]) -> None:
    """`{given}` in `sql` stands for a table of the pairs, with `column1` and `column2`."""
    with connection.cursor() as cursor:
        for batch in _batches(pairs):
            given = f"(VALUES {', '.join(['(%s, %s)'] * len(batch))}) AS given"
            cursor.execute(sql.format(given=given), [value for pair in batch for value in pair])


def _batches(items: Sequence[T]) -> Iterator[Sequence[T]]:
    return (items[start : start + BATCH] for start in range(0, len(items), BATCH))
