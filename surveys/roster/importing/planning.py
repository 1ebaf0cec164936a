"""Checking a roster against the database and working out the plan. Nothing is written."""

from typing import Any

from django.utils import translation
from django.utils.translation import gettext as _

from surveys.base.campus import campus
from surveys.base.sheets import Problems, fold
from surveys.roster.importing.addresses import new_addresses
from surveys.roster.importing.checks import CHECKS, Case, same_name
from surveys.roster.importing.matching import ListedSection, match_sections
from surveys.roster.importing.plan import Mode, NewPerson, NewSection, Plan
from surveys.roster.importing.roster import Roster
from surveys.roster.importing.stored import Stored
from surveys.roster.models import Section


def plan_import(roster: Roster, mode: Mode = Mode.ADD) -> Plan:
    stored = Stored(roster.term)
    problems = Problems()
    problems.include(roster.problems)
    sections = match_sections(roster.sections, stored.sections, problems)
    case = Case(roster, sections, stored, problems)
    for check in CHECKS:
        check(case)
    counts = {
        "students": len(set().union(*(section.students for section in sections))),
        "teachers": len(set().union(*(section.teachers for section in sections))),
        "sections": len(sections),
        "teachings": sum(len(section.teachers) for section in sections),
        "enrolments": sum(len(section.students) for section in sections),
    }
    names = {key: f"{ms[0].number} {ms[0].name}".strip() for key, ms in roster.people.items()}
    plan = Plan(stored.term.name if stored.term else roster.term, stored, problems, counts, names)
    _plan_people(plan, case)
    ids = {key: stored.people[key].pk if key in stored.people else 0 for key in roster.people}
    for section in sections:
        if section.stored:
            _plan_details(plan, section, section.stored)
            _plan_teachers(plan, section, section.stored, ids, replace=mode != Mode.ADD)
            _plan_students(plan, section, section.stored, ids, replace=mode != Mode.ADD)
        else:
            _plan_new_section(plan, section)
    if mode == Mode.DEPARTMENTS:
        _plan_missing_sections(plan, sections)
    return plan


def _department_id(plan: Plan, name: str) -> int | None:
    """The id of a department that will be used, noting it if it has to be made first."""
    if known := plan.stored.departments.get(fold(name)):
        return known.pk
    plan.new_departments.setdefault(fold(name), name)
    return None


def _plan_people(plan: Plan, case: Case) -> None:
    addresses = new_addresses(case)
    teaches_in = {
        teacher: department
        for section in reversed(case.sections)
        if (department := section.said("department"))
        for teacher in section.teachers
    }
    for key, mentions in case.roster.people.items():
        known = plan.stored.people.get(key)
        name = next((one.name for one in mentions if one.name), "")
        department = next((one.department for one in mentions if one.department), "")
        if not department and not (known and known.department_id):
            department = teaches_in.get(key, "")
        department_id = _department_id(plan, department) if department else None
        home_class = next((one.home_class for one in mentions if one.home_class), "")
        roles = {one.role for one in mentions}
        if not known:
            email, flags = addresses.get(key, ""), ("student" in roles, "teacher" in roles)
            new = NewPerson(mentions[0].number, name, email, department, home_class, *flags)
            plan.new_people.append(new)
            continue
        changes: dict[str, Any] = {}
        if name and not (known.name and same_name(name, known.name)):
            changes["name"] = name
        if key in addresses:
            changes["email"] = addresses[key]
        if department and (department_id is None or department_id != known.department_id):
            changes["department"] = department
        if home_class and home_class != known.home_class:
            changes["home_class"] = home_class
        changes |= {f"is_{r}": True for r in sorted(roles) if not getattr(known, f"is_{r}")}
        if changes:
            plan.changed_people.append((known, changes))


def _plan_new_section(plan: Plan, section: ListedSection) -> None:
    if not (department := section.said("department")):
        with translation.override(campus().language):
            department = _("No department")
    _department_id(plan, department)
    name = section.said("course_name") or section.course_code or section.code
    plan.new_sections.append(NewSection(section, name, section.said("course_type"), department))
    plan.new_teachings += [(section, teacher) for teacher in section.teachers]
    if section.students:
        plan.new_enrolments[section] = sorted(section.students)


def _plan_details(plan: Plan, section: ListedSection, stored: Section) -> None:
    if stored.dropped:
        plan.returning_sections.append(stored)
    if stored.by_hand:
        return
    changes = {
        detail: value
        for detail in ("course_code", "course_name", "course_type")
        if (value := section.said(detail))
        and fold(value).lstrip("0") != fold(getattr(stored, detail)).lstrip("0")
    }
    department = section.said("department")
    if department and _department_id(plan, department) != stored.department_id:
        changes["department"] = department
    if changes:
        plan.changed_sections.append((stored, changes))


def _plan_teachers(
    plan: Plan, section: ListedSection, stored: Section, ids: dict[str, int], replace: bool
) -> None:
    """A list is replaced only if the file gives one. `ids` has 0 for a new person."""
    teachings = dict(plan.stored.teachings[stored.pk])
    for key in section.teachers:
        teaching = teachings.pop(ids[key], None)
        if teaching is None:
            plan.new_teachings.append((section, key))
        elif teaching.dropped:
            plan.returning_teachings.append((stored, teaching))
    if replace and section.teachers:
        plan.dropped_teachings += [
            (stored, one) for one in teachings.values() if not (one.by_hand or one.left_out)
        ]


def _plan_students(
    plan: Plan, section: ListedSection, stored: Section, ids: dict[str, int], replace: bool
) -> None:
    enrolled, listed = plan.stored.enrolments[stored.pk], set(map(ids.get, section.students))
    if not listed <= enrolled:
        plan.new_enrolments[section] = sorted(k for k in section.students if ids[k] not in enrolled)
    if replace and listed:
        plan.dropped_enrolments += [
            (stored, student)
            for student in sorted(enrolled - listed)
            if (stored.pk, student) not in plan.stored.enrolled_by_hand
        ]


def _plan_missing_sections(plan: Plan, sections: list[ListedSection]) -> None:
    named = {fold(name) for section in sections if (name := section.said("department"))}
    covered = {one.pk for key, one in plan.stored.departments.items() if key in named}
    kept = {section.stored.pk for section in sections if section.stored}
    kept |= {one.merged_into_id for one in plan.stored.sections if one.merged_into_id}
    plan.dropped_sections = [
        one
        for one in plan.stored.sections
        if one.department_id in covered and one.pk not in kept and not (one.by_hand or one.left_out)
    ]
