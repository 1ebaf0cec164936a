"""Matching a batch's teachers and sections to the roster, with nothing stored yet."""

from collections import defaultdict
from dataclasses import dataclass
from itertools import islice, product

from django.utils.translation import gettext as _

from surveys.base.sheets import Problems, fold
from surveys.campaigns.ratings.batch import Batch
from surveys.campaigns.ratings.repeats import earlier_imports
from surveys.campaigns.ratings.teachers import Teachers, named
from surveys.indicators.ratings_file import Mapping
from surveys.roster.importing.matching import code_key
from surveys.roster.importing.stored import departments_by_key, find_term
from surveys.roster.models import Department, Person, Section, Teaching, Term

LONGEST_NAME = 200
_LONGEST_SERIAL = 4  # a code such as 01 or L02 comes again in every course


@dataclass(frozen=True)
class Matches:
    """Whatever is not on the roster yet is an unsaved row."""

    term: Term
    pairs: list[tuple[Person, Section]]  # one for each of the ballots' keys
    new_departments: list[Department]
    new_teachers: list[Person]
    new_sections: list[Section]
    warnings: list[str]


def match_roster(batch: Batch) -> Matches:
    """Raises `ProblemsFound` wherever a match would be a guess."""
    problems, mapping, destination = Problems(), batch.mapping, batch.destination
    name = " ".join(destination.term.split())
    term = find_term(name) or Term(name=name)
    teachers, sections = Teachers(batch, problems), _Sections(term, mapping)
    pairs = []
    taught_in = defaultdict(set)
    for (cell, code, *course), details in zip(
        batch.ballots.keys, batch.ballots.details, strict=True
    ):
        name = details.get(mapping.teacher_name, "")
        department = details.get(mapping.department) or destination.department.strip()
        if len(longest := max(cell, code, *course, name, department, key=len)) > LONGEST_NAME:
            message = _("A name can have up to %(limit)s characters.") % {"limit": LONGEST_NAME}
            problems.add(message, values=longest)
            continue
        if not (people := teachers.candidates(cell, name)):
            continue
        found = sections.candidates(code, "".join(course), department)
        listed = [(p, found[pk]) for p in people for pk in sections.taught_by[p.pk] if pk in found]
        possible = listed or list(product(people, islice(found.values(), 2)))
        is_id = teachers.is_id(cell, name)
        if len(possible) > 1:
            if len(people) > 1:
                message = _("Several teachers have this name. Use a column of teachers' IDs.")
                problems.add(message, column=mapping.teacher, values=cell)
            else:
                message = _("Several sections fit this. Choose the section's and course's columns.")
                problems.add(message, column=mapping.section, values=code)
            continue
        pairs.append(possible[0])
        if not listed and possible[0][1].pk in sections.staffed:
            _report_unlisted(problems, f"{cell} · {code}", is_sure=is_id and bool(people[0].pk))
        if not (is_id or listed or destination.teachers_are or teachers.are_serials):
            taught_in[cell].add(fold(department))
    if spread := [cell for cell, departments in taught_in.items() if len(departments) > 1]:
        message = _(
            "This name appears in several departments, so it may be two people. Use a column of "
            "IDs or, if each name is one person, say that the column holds names."
        )
        problems.add(message, column=mapping.teacher, values=spread)
    problems.refuse_if_any()
    _warn_of_split_sections(pairs, problems, mapping)
    return Matches(
        term,
        pairs,
        [one for one in sections.departments.values() if one.pk is None],
        list(teachers.new.values()),
        list(sections.new.values()),
        [*batch.ballots.warnings, *map(str, problems.warnings), *earlier_imports(term, pairs)],
    )


def _warn_of_split_sections(
    pairs: list[tuple[Person, Section]], problems: Problems, mapping: Mapping
) -> None:
    courses = defaultdict(set)
    for teacher, section in pairs:
        if len(section.code) > _LONGEST_SERIAL:
            courses[teacher.number, section.code].add(section.course_name)
    if split := [code for (_teacher, code), names in courses.items() if len(names) > 1]:
        message = _(
            "One teacher has this section under several courses, and each is rated apart. "
            "If a course's name is mistyped, correct the file."
        )
        problems.add(message, column=mapping.section, values=split, warning=True)


def _report_unlisted(problems: Problems, teaching: str, is_sure: bool) -> None:
    if is_sure:
        message = _("The roster lists other teachers for this section. This one is added to it.")
    else:
        message = _(
            "The roster lists other teachers for this section. Correct the file, add this "
            "teacher to the section, or import into another term."
        )
    problems.add(message, values=teaching, warning=is_sure)


class _Sections:
    """Indexed once, since thousands of sections may share the code 01."""

    def __init__(self, term: Term, mapping: Mapping) -> None:
        self.term, self.mapping = term, mapping
        self.departments = departments_by_key()
        self.new: dict[tuple[str, str], Section] = {}
        # By code and course, either of which may be None: the sections rated in their name.
        self.index: dict[tuple[str | None, str | None], dict[int, Section]] = defaultdict(dict)
        stored = Section.objects.filter(term=term.pk or 0).in_bulk()
        for section in stored.values():
            rated = stored[section.merged_into_id or section.pk]
            courses = (None, fold(section.course_code), fold(section.course_name))
            for key in product((None, code_key(section.code)), courses):
                self.index[key][rated.pk] = rated
        self.taught_by: dict[int, list[int]] = defaultdict(list)
        self.staffed: set[int] = set()
        teachings = Teaching.objects.filter(section__term=term.pk or 0)
        for section_id, teacher_id in teachings.values_list("section_id", "teacher_id"):
            self.taught_by[teacher_id].append(section_id)
            self.staffed.add(section_id)

    def candidates(self, code: str, course: str, department: str) -> dict[int, Section]:
        """The term's sections that fit, by id, or else one new section."""
        found = self.index[code_key(code), None]
        if course in ("", code):
            found, course = found or self.index[None, fold(code)], ""
        elif (exact := self.index[code_key(code), fold(course)]) or len(code) <= _LONGEST_SERIAL:
            found = exact
        if found:
            return found
        key = (fold(course[:100]), code_key(code))
        if key not in self.new:
            self.new[key] = Section(
                term=self.term,
                code=code,
                course_code=course[:100],
                course_name=named(course, self.mapping.course) or named(code, self.mapping.section),
                department=self._department(department or _("No department")),
            )
        return {0: self.new[key]}

    def _department(self, name: str) -> Department:
        if (key := fold(name)) not in self.departments:
            self.departments[key] = Department(name=name)
        return self.departments[key]
