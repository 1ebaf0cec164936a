"""Who a ratings file's teachers are. A wrong match would give someone another's ratings."""

import hashlib
import re
from collections import defaultdict

from django.db.models import Q
from django.utils.translation import gettext as _

from surveys.base.sheets import Problems, fold
from surveys.campaigns.ratings.batch import Batch
from surveys.roster.importing.roster import person_key
from surveys.roster.models import Person
from surveys.roster.sign_in.names import people_numbered

STAND_IN = "imported-"  # begins the ID of a teacher whose real one the file does not give
_LIKE_AN_ID = re.compile(r"(?=.*\d)[A-Za-z0-9_./-]+")
_SERIAL = re.compile(r"[1-9]\d?")
_AT_ONCE = 500


def named(cell: str, column: str) -> str:
    """A bare number is no name, so it gets its header: "instr 1"."""
    header = " ".join(column.split())[:40]
    return f"{header} {cell}" if cell.isdecimal() and len(cell) <= 64 else cell


class Teachers:
    """Finds the people that a teacher column means, or makes unsaved ones."""

    def __init__(self, batch: Batch, problems: Problems) -> None:
        self.batch, self.problems = batch, problems
        self.kind, self.column = batch.destination.teachers_are, batch.mapping.teacher
        self.new: dict[str, Person] = {}
        staff = Person.objects.filter(Q(is_teacher=True) | Q(is_student=False)).order_by("pk")
        people, values = list(staff), list(dict.fromkeys(key[0] for key in batch.ballots.keys))
        self.by_name: dict[str, list[Person]] = defaultdict(list)
        self.unpadded: dict[str, Person] = {}
        for person in people:
            if person.is_teacher:
                self.by_name[fold(person.name)].append(person)
                self.unpadded[person.number.lstrip("0")] = person
        for start in range(0, len(values), _AT_ONCE):
            people += people_numbered(*values[start : start + _AT_ONCE]).filter(is_student=True)
        self.by_id = {person_key(person.number): person for person in reversed(people)}
        # 1, 2, 3… usually count the file's own teachers, whoever has such an ID on the roster.
        self.are_serials = not self.kind and any(map(_SERIAL.fullmatch, values))
        if self.are_serials:
            known = [cell for cell in values if self._teacher_numbered(cell)]
            self.are_serials = len(known) < len(values)
            if known and self.are_serials:
                self._report(
                    _(
                        "Some of these numbers are teachers' IDs on the roster, and some are not. "
                        "Say whether the column holds IDs or names."
                    ),
                    *known,
                )

    def candidates(self, cell: str, name: str) -> list[Person]:
        """Everyone whom `cell` may mean; nobody after a problem. `name` is from another column."""
        if self.is_id(cell, name):
            return self._with_id(cell, name)
        if self.are_serials and name:
            return self.by_name.get(fold(name)) or [self._stand_in(f"{cell} {name}", name)]
        if cell.isdecimal():
            # Another file's teacher 1 may be somebody else. This file's is the same either way up.
            file = min(self.batch.fingerprint, self.batch.mirrored_fingerprint)
            return [self._stand_in(f"{file}:{cell}", name or named(cell, self.column))]
        if found := self.by_name.get(fold(cell)):
            return found
        parts = re.split("[,，、;；/&]", cell)
        if "、" in cell or sum(fold(part) in self.by_name for part in parts if part.strip()) > 1:
            return self._report(_("A ballot is about one teacher, but this names several."), cell)
        return [self._stand_in(cell, cell)]

    def is_id(self, cell: str, name: str) -> bool:
        if self.kind or self.are_serials:
            return self.kind == "ids"
        if name and fold(name) != fold(cell):
            return True
        return bool(_LIKE_AN_ID.fullmatch(cell)) or self._teacher_numbered(cell)

    def _teacher_numbered(self, cell: str) -> bool:
        person = self.by_id.get(person_key(cell))
        return bool(person and person.is_teacher)

    def _with_id(self, number: str, name: str) -> list[Person]:
        person = self.by_id.get(person_key(number))
        if person is None:
            return self._new_with_id(number, name)
        has_only_id = person.number.isdecimal() and person.name.endswith(f" {person.number}")
        is_named = bool(name) and person.name not in ("", person.number) and not has_only_id
        if is_named and fold(name) != fold(person.name):
            message = _("On the roster this ID belongs to someone with another name.")
            return self._report(message, f"{number} {name}")
        if not (person.is_teacher or is_named):
            message = _(
                "On the roster this ID belongs to someone who is not a teacher. If they did "
                "teach, give them that role first; if not, say that the column holds names."
            )
            return self._report(message, number)
        return [person]

    def _new_with_id(self, number: str, name: str) -> list[Person]:
        if number.lstrip("0") in self.unpadded:
            message = _(
                "A teacher on the roster has this ID with other leading zeros, which a "
                "spreadsheet may have dropped. Write the ID as the roster does."
            )
            return self._report(message, number)
        if len(number) > 64:
            return self._report(_("An ID can have up to 64 characters."), number)
        if name and fold(name) in self.by_name:
            message = _("Added as a new teacher, though one with another ID has the same name.")
            self.problems.add(message, column=self.column, values=name, warning=True)
        return [self._made(number, name or named(number, self.column))]

    def _stand_in(self, label: str, name: str) -> Person:
        number = STAND_IN + hashlib.sha256(fold(label).encode()).hexdigest()[:12]
        return self.by_id.get(person_key(number)) or self._made(number, name)

    def _made(self, number: str, name: str) -> Person:
        if (key := person_key(number)) not in self.new:
            self.new[key] = Person(number=number, name=name, is_teacher=True)
        return self.new[key]

    def _report(self, message: str, *cells: str) -> list[Person]:
        self.problems.add(message, column=self.column, values=cells)
        return []
