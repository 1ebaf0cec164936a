"""Made-up people, and each term's sections and enrolments."""

from dataclasses import dataclass
from itertools import cycle

import numpy as np
from django.db import transaction

from evaluation.site.demo import words
from surveys.base.bulk import insert_rows
from surveys.roster.models import Department, Enrolment, Person, Section, Teaching, Term


@dataclass(frozen=True)
class Size:
    departments: int = 6
    teachers: int = 72
    students: int = 900
    sections: int = 192
    class_size: int = 32  # on average
    large_classes: tuple[int, ...] = (150,)
    turnout: float = 0.78
    comment_share: float = 0.06
    laboratory_every: int = 4  # of a department's sections; 0 for none


class University:
    @transaction.atomic
    def __init__(self, size: Size, language: str, seed: int = 0) -> None:
        self.size, self.language = size, language
        self.random = np.random.default_rng(seed)
        self.subjects = list(zip(range(size.departments), cycle(words.DEPARTMENTS), strict=False))
        self.departments = [self._add_department(n, prefix) for n, prefix in self.subjects]
        self.teachers = self._add_people("teacher", "T", size.teachers, 0)
        self.students = self._add_people("student", "S", size.students, size.teachers)
        self.office, self.head, self.observer, self.admin = (
            Person.objects.create(
                number=role,
                name=words.person_name(7000 + n, language),
                email=f"{role}@example.edu",
                **{f"is_{role}": True},
            )
            for n, role in enumerate(("office", "head", "observer", "admin"))
        )
        self.head.heads.add(self.departments[0])

    def _add_department(self, n: int, prefix: str) -> Department:
        name = words.DEPARTMENTS[prefix][0].pick(self.language)
        repeat = n // len(words.DEPARTMENTS)
        return Department.objects.create(name=f"{name} {repeat + 1}" if repeat else name)

    def _add_people(self, role: str, letter: str, count: int, first_name: int) -> list[int]:
        numbers = [role, *(f"{letter}{n:06d}" for n in range(1, count))]
        insert_rows(
            Person,
            ["number", "name", "email", "department_id", "home_class", f"is_{role}"],
            (
                (
                    number,
                    words.person_name(first_name + n, self.language),
                    f"{number.lower()}@example.edu",
                    self.departments[n % len(self.departments)].pk,
                    self._home_class(n) if role == "student" else "",
                    True,
                )
                for n, number in enumerate(numbers)
            ),
        )
        people = Person.objects.filter(**{f"is_{role}": True}).order_by("pk")
        return list(people.values_list("pk", flat=True))

    def _home_class(self, n: int) -> str:
        turn, department = divmod(n, len(self.departments))
        subject = self.departments[department].name.replace("学院", "")
        return words.HOME_CLASS.pick(self.language).format(subject=subject, number=turn // 30 + 1)

    @transaction.atomic
    def add_term(self, name: str) -> Term:
        term = Term.objects.create(name=name)
        sections = Section.objects.bulk_create(
            self._section(term, n) for n in range(self.size.sections)
        )
        count = len(self.teachers)
        teachings = [(s.pk, self.teachers[n % count]) for n, s in enumerate(sections)]
        teachings += [  # every 24th section has a second teacher from its department
            (sections[n].pk, self.teachers[(n + len(self.departments)) % count])
            for n in range(7, len(sections), 24)
        ]
        insert_rows(Teaching, ["section_id", "teacher_id"], teachings)
        insert_rows(Enrolment, ["section_id", "student_id"], self._enrolments(sections))
        return term

    def _section(self, term: Term, n: int) -> Section:
        turn, department = divmod(n, len(self.departments))
        prefix = self.subjects[department][1]
        courses = words.DEPARTMENTS[prefix][1:]
        course = (turn + turn // 12) % len(courses)
        every = self.size.laboratory_every
        is_laboratory = bool(every) and prefix in ("PH", "CH", "CS") and turn % every >= every // 2
        course_code = f"{prefix}{101 + course + 50 * is_laboratory + 100 * (department // 6)}"
        kind = words.LABORATORY if is_laboratory else words.LECTURE
        name = courses[course].pick(self.language)
        return Section(
            term=term,
            code=f"{course_code}-{turn + 1:02d}",
            course_code=course_code,
            course_name=name + (" Lab" if name.isascii() else "实验") * is_laboratory,
            course_type=kind.pick(self.language),
            department=self.departments[department],
        )

    def _enrolments(self, sections: list[Section]) -> list[tuple[int, int]]:
        sizes = self.random.gamma(6, self.size.class_size / 6, len(sections)).astype(int) + 1
        sizes[1 : 1 + len(self.size.large_classes)] = self.size.large_classes
        sizes[11::37] = 4  # seminars too small for a result
        others = np.array(self.students[1:])
        rows = [(section.pk, self.students[0]) for section in sections[:5]]
        for section, size in zip(sections, sizes, strict=True):
            chosen = self.random.choice(others, min(size, len(others)), replace=False)
            rows += [(section.pk, student) for student in chosen.tolist()]
        return rows
