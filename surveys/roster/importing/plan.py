"""What importing a roster would add, change and drop."""

from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, field
from itertools import islice
from typing import Any, NamedTuple, TypeVar

from django.db import models
from django.utils.translation import gettext_lazy as _

from surveys.base.prose import listed
from surveys.base.sheets import Problems
from surveys.roster.importing.matching import ListedSection
from surveys.roster.importing.stored import Stored, StoredPerson, StoredTeaching
from surveys.roster.models import Section

EXAMPLES = 20

T = TypeVar("T")


class Mode(models.TextChoices):
    ADD = "add", _("Add and correct, but drop nobody")
    REPLACE = "replace", _("Replace the lists of the sections in the file")
    DEPARTMENTS = "replace-departments", _("Replace the lists of the departments in the file")


class NewPerson(NamedTuple):
    number: str
    name: str
    email: str
    department: str
    home_class: str
    is_student: bool
    is_teacher: bool


class NewSection(NamedTuple):
    listed: ListedSection
    course_name: str
    course_type: str
    department: str


@dataclass
class Plan:
    """People are given by their key, and departments by name, since neither may exist yet."""

    term: str
    stored: Stored
    problems: Problems
    counts: dict[str, int]  # what the roster holds
    names: dict[str, str]  # of the roster's people
    new_departments: dict[str, str] = field(default_factory=dict)  # by folded name
    new_people: list[NewPerson] = field(default_factory=list)
    changed_people: list[tuple[StoredPerson, dict[str, Any]]] = field(default_factory=list)
    new_sections: list[NewSection] = field(default_factory=list)
    changed_sections: list[tuple[Section, dict[str, Any]]] = field(default_factory=list)
    returning_sections: list[Section] = field(default_factory=list)
    dropped_sections: list[Section] = field(default_factory=list)
    new_teachings: list[tuple[ListedSection, str]] = field(default_factory=list)
    returning_teachings: list[tuple[Section, StoredTeaching]] = field(default_factory=list)
    dropped_teachings: list[tuple[Section, StoredTeaching]] = field(default_factory=list)
    new_enrolments: dict[ListedSection, list[str]] = field(default_factory=dict)
    dropped_enrolments: list[tuple[Section, int]] = field(default_factory=list)  # student ids

    def each_new_enrolment(self) -> Iterator[tuple[ListedSection, str]]:
        return ((section, key) for section, keys in self.new_enrolments.items() for key in keys)

    @property
    def changes(self) -> dict[str, dict[str, int]]:
        """Counts, by kind of thing and then by "added", "changed" or "dropped"."""
        return {
            kind: {action: count for action, (count, _examples) in actions.items()}
            for kind, actions in self.described().items()
        }

    def described(self) -> dict[str, dict[str, tuple[int, list[str]]]]:
        """As `changes`, with the first few examples beside each count."""

        def joining(pair: tuple[ListedSection, str]) -> str:
            return f"{self.names[pair[1]]} · {pair[0]}"

        def leaving(pair: tuple[Section, int]) -> str:
            person = self.stored.person_with_id[pair[1]]
            return f"{person.number} {person.name} · {pair[0]}"

        def teaching(pair: tuple[Section, StoredTeaching]) -> str:
            return leaving((pair[0], pair[1].teacher_id))

        def person_change(pair: tuple[StoredPerson, dict[str, Any]]) -> str:
            return f"{pair[0].number} {pair[0].name} → {_new_values(pair[1])}"

        nothing: tuple[int, list[str]] = (0, [])
        new_sections = [new.listed for new in self.new_sections]
        new_teachings = _sample(self.new_teachings, joining)
        returning = _sample(self.returning_teachings, teaching)
        actions = {
            "departments": (_sample(self.new_departments.values(), str), nothing, nothing),
            "people": (
                _sample(self.new_people, lambda person: f"{person.number} {person.name}"),
                _sample(self.changed_people, person_change),
                nothing,
            ),
            "sections": (
                _sample([*new_sections, *self.returning_sections], str),
                _sample(self.changed_sections, lambda c: f"{c[0]} → {_new_values(c[1])}"),
                _sample(self.dropped_sections, str),
            ),
            "teachings": (
                (new_teachings[0] + returning[0], (new_teachings[1] + returning[1])[:EXAMPLES]),
                nothing,
                _sample(self.dropped_teachings, teaching),
            ),
            "enrolments": (
                (
                    sum(map(len, self.new_enrolments.values())),
                    list(map(joining, islice(self.each_new_enrolment(), EXAMPLES))),
                ),
                nothing,
                _sample(self.dropped_enrolments, leaving),
            ),
        }
        return {
            kind: dict(zip(("added", "changed", "dropped"), three, strict=True))
            for kind, three in actions.items()
        }


def _sample(items: Collection[T], describe: Callable[[T], str]) -> tuple[int, list[str]]:
    return len(items), list(map(describe, islice(items, EXAMPLES)))


def _new_values(changes: dict[str, Any]) -> str:
    roles = {"is_student": _("Student"), "is_teacher": _("Teacher")}
    return listed(str(roles.get(name, value)) for name, value in changes.items())
