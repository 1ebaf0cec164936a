"""Which column of a sheet holds which field: guessed, remembered or chosen."""

import re
from collections.abc import Sequence

import numpy as np
from django.utils.translation import gettext as _

from surveys.base.column_memory import recall_mapping
from surveys.base.sheets import Table, fold
from surveys.roster.importing.fields import (
    BARE_HEADERS,
    CLASS_HEADERS,
    FIELDS,
    TITLE_HEADERS,
    USER_ID_HEADERS,
)

PURPOSE = "roster"
MOST_CLASSES_EACH = 1.02  # on average, in a column of home classes

Mapping = dict[str, str]  # field -> header; empty for a sheet that is not used

_DECORATION = re.compile(r"\(\d+\)$|\((s|必填|required)\)|'s|[-.*:]")
_NAMES_AND_CODES = (
    ("student_name", "student_id"),
    ("teacher_name", "teacher_id"),
    ("course_name", "course_code"),
)


def _key(header: str) -> str:
    return _DECORATION.sub("", fold(header)).replace("#", "number")


def propose_mappings(tables: Sequence[Table]) -> list[Mapping]:
    """One mapping per sheet. A sheet with next to no known header is taken for notes."""
    mappings = []
    for table in tables:
        remembered = recall_mapping(PURPOSE, table.headers)
        guess = guess_mapping(table)
        mappings.append(remembered or (guess if len(guess) > 1 or len(tables) == 1 else {}))
    return mappings


def guess_mapping(table: Table) -> Mapping:
    keys = {header: _key(header) for header in table.headers}
    mapping: Mapping = {}

    def find(name: str, headers: str) -> None:
        free = [header for header in keys if header not in mapping.values()]
        matches = (h for known in map(_key, headers.split("|")) for h in free if keys[h] == known)
        if name not in mapping and (header := next(matches, None)):
            mapping[name] = header

    for name, field in FIELDS.items():
        find(name, field.headers)
    for words, code in _NAMES_AND_CODES:
        if code not in mapping and _holds_codes(table, mapping.get(words)):
            mapping[code] = mapping.pop(words)
    if "course_code" not in mapping:
        mapping.pop("subject", None)
        find("course_name", "subject")
    elif "subject" in mapping:
        find("course_name", TITLE_HEADERS)
    if "teacher_id" in mapping or "teacher_name" in mapping:
        mapping.pop("role", None)  # it tells one kind of teacher from another
    elif "role" in mapping:
        find("student_id", USER_ID_HEADERS)
    for thing, headers in BARE_HEADERS.items():
        known_keys = set(map(_key, headers.split("|")))
        for header in (header for header, key in keys.items() if key in known_keys):
            if bare := _bare_field(table, mapping, thing, header):
                mapping[bare] = header
    if "student_id" not in mapping:
        mapping.pop("student_home_class", None)  # a teaching list names the classes taught
    elif "section" in mapping and "student_home_class" not in mapping:
        find("student_home_class", CLASS_HEADERS)
        if "student_home_class" in mapping and not _is_home_class(table, mapping):
            del mapping["student_home_class"]
    return mapping


def _holds_codes(table: Table, header: str | None) -> bool:
    """Whether a column such as “Student” or “Course” has codes rather than names."""
    texts = [text for text in table.distinct(header)[0] if text] if header else []
    return bool(texts) and all(re.fullmatch(r"[A-Za-z]*\d[\w.-]*", t, re.ASCII) for t in texts)


def _bare_field(table: Table, mapping: Mapping, thing: str, header: str) -> str | None:
    """A bare 姓名 or e-mail belongs to the nearest ID on its left that lacks one."""
    at = table.headers.index(header)
    distances = {
        role: at - table.headers.index(mapping[f"{role}_id"])
        for role in ("student", "teacher")
        if f"{role}_id" in mapping
    }
    if thing == "department" and "department" not in mapping:
        after_student = distances.get("student", 0) > 0
        if not after_student or (
            "teacher" in distances and _is_per_section(table, mapping, header)
        ):
            return "department"
    owners = sorted(distances, key=lambda role: (distances[role] < 0, abs(distances[role])))
    return next((f"{r}_{thing}" for r in owners if f"{r}_{thing}" not in mapping), None)


def _is_home_class(table: Table, mapping: Mapping) -> bool:
    """Whether a bare 班级 stays with its student from section to section, but for a few slips."""
    header, student = mapping["student_home_class"], mapping["student_id"]
    (names, classes), (ids, students) = table.distinct(header), table.distinct(student)
    pairs = np.unique(students.astype(np.int64) * len(names) + classes)
    if len(pairs) > MOST_CLASSES_EACH * len(ids):
        return False
    # Where everyone has only one section, a section's name would pass that test too.
    is_after_student = table.headers.index(header) > table.headers.index(student)
    return is_after_student or not _is_per_section(table, mapping, header)


def _is_per_section(table: Table, mapping: Mapping, header: str) -> bool:
    names = ("section", "course_code", "course_name")
    columns = [header, *(mapping[name] for name in names if name in mapping)]
    with_header = set(zip(*(table.distinct(one)[1].tolist() for one in columns), strict=True))
    return len(with_header) == len({row[1:] for row in with_header})


def what_is_missing(fields: Mapping) -> str:
    """Why a list with these fields cannot be read, or "" if it can."""
    if "section" not in fields:
        return _(
            "No column was recognised as the section (教学班). If each course is one class, "
            "choose the course's code as the section."
        )
    if not {"student_id", "teacher_id", "teacher_name"} & set(fields):
        return _("No column was recognised as a student ID (学号) or a teacher's staff ID (工号).")
    if "student_name" in fields and "student_id" not in fields:
        return _("No column was recognised as the student ID (学号). Names alone can repeat.")
    return ""
