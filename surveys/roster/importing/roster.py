"""A roster as a plain value: what the listings say, before the database has been looked at."""

import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from django.utils.translation import gettext as _

from surveys.base.prose import labelled
from surveys.base.sheets import Problems
from surveys.roster.importing.co_teachers import NOBODY, split_teachers, spread
from surveys.roster.importing.listing import Listing, Place, Positions
from surveys.roster.importing.mapping import what_is_missing
from surveys.roster.importing.term_names import choose_term
from surveys.roster.importing.variations import in_one_form

LONGEST_CELL = 2000

_SECTION_FIELDS = ("section", "course_code", "course_name", "course_type", "department")
_PERSON_FIELDS = ("id", "name", "family_name", "email", "department")
_STUDENT_FIELDS = tuple(f"student_{thing}" for thing in (*_PERSON_FIELDS, "home_class"))
_TEACHER_FIELDS = tuple(f"teacher_{thing}" for thing in _PERSON_FIELDS)


class PersonMention(NamedTuple):
    role: str  # "student" or "teacher"
    number: str
    name: str
    email: str
    department: str
    home_class: str
    place: Place


@dataclass(eq=False)
class SectionMention:
    """Rows that describe a section in the same words. People are given by `person_key`."""

    code: str
    course_code: str
    course_name: str
    course_type: str
    department: str
    place: Place
    students: frozenset[str]
    teachers: dict[str, frozenset[str]] = field(default_factory=dict)  # who is listed with each


@dataclass
class Roster:
    term: str
    problems: Problems
    sections: list[SectionMention] = field(default_factory=list)
    people: dict[str, list[PersonMention]] = field(default_factory=dict)  # by `person_key`

    def mention(self, person: PersonMention) -> str:
        key = person_key(person.number)
        self.people.setdefault(key, []).append(person)
        return key


def person_key(number: str) -> str:
    return number.upper()


def read_roster(listings: Sequence[Listing], term: str = "") -> Roster:
    """Gather the listings into one roster, for `term` or else the term that they name."""
    problems = Problems()
    for listing in listings:
        problems.include(listing.problems)
    if not any(map(len, listings)):
        problems.add(_("Found no list with a section column and student or staff IDs."))
    usable = [listing for listing in listings if _is_usable(listing, problems)]
    name, usable = choose_term(usable, term, problems)
    roster = Roster(name, problems)
    for listing in usable:
        for part in in_one_form(listing, problems):
            _read(part, roster)
    return roster


def _is_usable(listing: Listing, problems: Problems) -> bool:
    if missing := what_is_missing(listing.headers):
        problems.add(missing, sheet=listing.name)
        return False
    for key, cells in listing.columns.items():
        if too_long := [i for i, text in enumerate(cells.texts) if len(text) > LONGEST_CELL]:
            place = Place(listing, np.flatnonzero(np.isin(cells.codes, too_long)))
            message = _("This can have up to %(limit)s characters.") % {"limit": LONGEST_CELL}
            place.report(problems, message, key)
            return False
    return True


def _read(listing: Listing, roster: Roster) -> None:
    """Works on groups of rows, never on single ones: a term has hundreds of thousands."""
    student_at = np.full(len(listing), "", object)
    for student in _students(listing, roster.problems):
        student_at[student.place.positions] = roster.mention(student)

    def students_in(positions: Positions) -> frozenset[str]:
        return frozenset(filter(None, student_at[positions].tolist()))

    sections = {}
    for cells, positions in listing.grouped(*_SECTION_FIELDS).items():
        code, course_code, name, course_type, department = map(_one_line, cells)
        place = Place(listing, positions)
        sections[cells] = SectionMention(
            code, course_code, name, course_type, department, place, students_in(positions)
        )
        if code:
            roster.sections.append(sections[cells])
        else:
            message = _("The section is missing. Give it in every row, or merge its cells.")
            place.report(roster.problems, message, "section")
    teachers = {
        cells: list(map(roster.mention, _teachers(cells, Place(listing, rows), roster.problems)))
        for cells, rows in listing.grouped(*_TEACHER_FIELDS).items()
    }
    split = len(_SECTION_FIELDS)
    for cells, positions in listing.grouped(*_SECTION_FIELDS, *_TEACHER_FIELDS).items():
        section = sections[cells[:split]]
        is_whole = len(positions) == len(section.place.positions)
        students = section.students if is_whole else students_in(positions)
        for key in teachers[cells[split:]]:
            section.teachers[key] = together([students, section.teachers.get(key, students)])


def together(groups: Sequence[frozenset[str]]) -> frozenset[str]:
    """Their union, sharing the memory of a group that is all of it."""
    if all(group is groups[0] for group in groups):
        return groups[0]
    return frozenset().union(*groups)


def _students(listing: Listing, problems: Problems) -> Iterator[PersonMention]:
    for cells, positions in listing.grouped(*_STUDENT_FIELDS).items():
        number, name, family_name, email, department, home_class = cells
        place = Place(listing, positions)
        if not NOBODY.fullmatch(number):
            home_class = "" if NOBODY.fullmatch(home_class) else home_class
            yield _person(
                "student", number, name, family_name, email, department, place, home_class
            )
        elif not all(map(NOBODY.fullmatch, cells[:-1])):  # a teacher's row may name a class
            place.report(problems, _("The student's ID is missing."), "student_id", name)


def _teachers(cells: tuple[str, ...], place: Place, problems: Problems) -> Iterator[PersonMention]:
    ids, names, family_names, emails, departments = cells
    pairs = split_teachers(ids, names)
    if pairs is None:
        message = _("The teachers' IDs and names do not pair up. Give one ID for each name.")
        place.report(problems, message, "teacher_id", labelled(ids, names))
    elif pairs and not pairs[0][0]:
        # An enrolment list often names the teacher, whose ID is in the teaching list.
        if "teacher_id" in place.listing.columns or "student_id" not in place.listing.columns:
            message = _("The teacher's staff ID is missing. Names alone can repeat.")
            place.report(problems, message, "teacher_id", names)
    elif count := len(pairs):
        for (number, name), family_name, email, department in zip(
            pairs,
            spread(family_names, count) or [""] * count,
            spread(emails, count) or [""] * count,
            spread(departments, count, spaces=False) or [""] * count,
            strict=True,
        ):
            yield _person("teacher", number, name, family_name, email, department, place)


def _person(
    role: str,
    number: str,
    name: str,
    family_name: str,
    email: str,
    department: str,
    place: Place,
    home_class: str = "",
) -> PersonMention:
    chinese = "\u4e00" <= family_name[:1] <= "\u9fff"
    return PersonMention(
        role,
        _one_line(unicodedata.normalize("NFKC", number)),
        _one_line(family_name + name if chinese else f"{name} {family_name}"),
        email.lower(),
        _one_line(department),
        _one_line(home_class),
        place,
    )


def _one_line(text: str) -> str:
    return " ".join(text.split())
