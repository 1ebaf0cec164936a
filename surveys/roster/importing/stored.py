"""What the database holds already, read once so that planning needs no further query."""

from collections import defaultdict
from typing import NamedTuple

from surveys.base.narrowing import among
from surveys.base.sheets import fold
from surveys.roster.importing.roster import person_key
from surveys.roster.importing.term_names import term_key
from surveys.roster.models import Department, Enrolment, Person, Section, Teaching, Term
from surveys.roster.rated import students_grouped


class StoredPerson(NamedTuple):
    pk: int
    number: str
    name: str
    email: str
    department_id: int | None
    home_class: str
    is_active: bool
    is_student: bool
    is_teacher: bool
    is_office: bool
    is_admin: bool

    @property
    def runs_the_site(self) -> bool:
        return self.is_office or self.is_admin


class StoredTeaching(NamedTuple):
    pk: int
    section_id: int
    teacher_id: int
    left_out: bool
    by_hand: bool
    dropped: bool


def find_term(name: str) -> Term | None:
    terms = list(Term.objects.all())
    alike = (term for term in terms if term_key(term.name) == term_key(name))
    return next((term for term in terms if term.name == name), None) or next(alike, None)


def departments_by_key() -> dict[str, Department]:
    departments = list(Department.objects.all())
    former = {fold(name): one for one in departments for name in one.former_names}
    return former | {fold(one.name): one for one in departments}


class Stored:
    def __init__(self, term_name: str) -> None:
        self.term = find_term(term_name)
        self.departments = departments_by_key()
        people = map(StoredPerson._make, Person.objects.values_list(*StoredPerson._fields))
        self.person_with_id = {person.pk: person for person in people}
        self.people = {person_key(one.number): one for one in self.person_with_id.values()}
        self.sections: list[Section] = []
        self.teachings: dict[int, dict[int, StoredTeaching]] = defaultdict(dict)  # section, teacher
        self.enrolments: dict[int, set[int]] = defaultdict(set)  # students' ids by section
        self.enrolled_by_hand: set[tuple[int, int]] = set()  # section, student
        self.is_over = False  # it has campaigns, and all have closed
        if self.term:
            self._read(self.term)

    def _read(self, term: Term) -> None:
        states = Term.objects.filter(pk=term.pk).values_list("campaigns__state", flat=True)
        self.is_over = set(states) == {"closed"}
        self.sections = list(term.sections.order_by("pk"))
        teachings = Teaching.objects.filter(section__term=term).values_list(*StoredTeaching._fields)
        for teaching in map(StoredTeaching._make, teachings):
            self.teachings[teaching.section_id][teaching.teacher_id] = teaching
        enrolments = Enrolment.objects.filter(among("section", term.sections.all()))
        self.enrolments = students_grouped(enrolments)
        self.enrolled_by_hand = set(
            enrolments.filter(by_hand=True).values_list("section_id", "student_id")
        )
