"""A roster as a plain value: what the listings say, before the database has been looked at."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from django.utils.translation import gettext as _

from surveys.base.sheets import Problems
from surveys.roster.importing.co_teachers import split_teachers, spread
from surveys.roster.importing.listing import Listing, Place
from surveys.roster.importing.mapping import what_is_missing
from surveys.roster.importing.term_names import choose_term

LONGEST_CELL = 2000

_SECTION_FIELDS = ("section", "course_code", "course_name", "course_type", "department")
_PERSON_FIELDS = ("id", "name", "family_name", "email", "department")
_HAS_LEFT = re.compile(
    r"(?i)(drop(ped)?|withdrawn?|withdrew|cancell?ed|deleted|wait ?list(ed)?)\b.*|"
    r"已?(退[选课選課]?|取消)|未选中|落选"
)


class PersonMention(NamedTuple):
    role: str  # "student" or "teacher"
    number: str
    name: str
    email: str
    department: str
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
    teachers: dict[str, set[str]] = field(default_factory=dict)  # the students listed with each
    students: set[str] = field(default_factory=set)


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
        for found in listing.problems:
            problems.add(
                found.message,
                [*found.rows, *found.rows[-1:] * (found.count - len(found.rows))],
                column=found.column,
                values=found.values,
                sheet=found.sheet,
                warning=found.is_warning,
            )
    if not any(listing.row_numbers for listing in listings):
        problems.add(_("Found no list with a section column and student or staff IDs."))
    usable = [listing for listing in listings if _is_usable(listing, problems)]
    name, usable = choose_term(usable, term, problems)
    roster = Roster(name, problems)
    for listing in usable:
        _read(_without_leavers(listing, problems), roster)
    return roster


def _is_usable(listing: Listing, problems: Problems) -> bool:
    if missing := what_is_missing(listing.headers):
        problems.add(missing, sheet=listing.name)
        return False
    for key, column in listing.columns.items():
        if max(map(len, column), default=0) > LONGEST_CELL:
            place = Place(listing, [i for i, cell in enumerate(column) if len(cell) > LONGEST_CELL])
            message = _("This can have up to %(limit)s characters.") % {"limit": LONGEST_CELL}
            place.report(problems, message, key)
            return False
    return True


def _without_leavers(listing: Listing, problems: Problems) -> Listing:
    gone: set[int] = set()
    for (status,), positions in listing.grouped("status").items():
        if _HAS_LEFT.fullmatch(status):
            message = _("These rows are marked as dropped, and were skipped.")
            Place(listing, positions).report(problems, message, "status", status, warning=True)
            gone.update(positions)
    return listing.without(gone)


def _read(listing: Listing, roster: Roster) -> None:
    section_at: dict[int, SectionMention] = {}
    for cells, positions in listing.grouped(*_SECTION_FIELDS).items():
        code, course_code, course_name, course_type, department = map(_one_line, cells)
        place = Place(listing, positions)
        section = SectionMention(code, course_code, course_name, course_type, department, place)
        section_at.update(dict.fromkeys(positions, section))
        if code:
            roster.sections.append(section)
        else:
            place.report(roster.problems, _("The section is missing."), "section")
    student_at: dict[int, str] = {}
    for student in _students(listing, roster.problems):
        key = roster.mention(student)
        for position in student.place.positions:
            section_at[position].students.add(key)
            student_at[position] = key
    for teacher in _teachers(listing, roster.problems):
        key = roster.mention(teacher)
        for position in teacher.place.positions:
            listed_with = section_at[position].teachers.setdefault(key, set())
            if position in student_at:
                listed_with.add(student_at[position])


def _students(listing: Listing, problems: Problems) -> Iterator[PersonMention]:
    for cells, positions in listing.grouped(*(f"student_{f}" for f in _PERSON_FIELDS)).items():
        number, name, family_name, email, department = cells
        place = Place(listing, positions)
        if number:
            yield _person("student", number, name, family_name, email, department, place)
        elif any(cells):
            place.report(problems, _("The student's ID is missing."), "student_id", name)


def _teachers(listing: Listing, problems: Problems) -> Iterator[PersonMention]:
    for cells, positions in listing.grouped(*(f"teacher_{f}" for f in _PERSON_FIELDS)).items():
        ids, names, family_names, emails, departments = cells
        place = Place(listing, positions)
        pairs = split_teachers(ids, names)
        if pairs is None:
            message = _("The teachers' IDs and names do not pair up. Give one ID for each name.")
            place.report(problems, message, "teacher_id", f"{ids}: {names}")
        elif pairs and not pairs[0][0]:
            # An enrolment list often names the teacher, whose ID is in the teaching list.
            if "teacher_id" in listing.columns or "student_id" not in listing.columns:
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
    role: str, number: str, name: str, family_name: str, email: str, department: str, place: Place
) -> PersonMention:
    chinese = "\u4e00" <= family_name[:1] <= "\u9fff"
    return PersonMention(
        role,
        _one_line(unicodedata.normalize("NFKC", number)),
        _one_line(family_name + name if chinese else f"{name} {family_name}"),
        email.lower(),
        _one_line(department),
        place,
    )


def _one_line(text: str) -> str:
    return " ".join(text.split())
