"""Bringing the lists of registrars' systems and learning platforms into one form."""

import re
from dataclasses import replace

import numpy as np
from django.utils.translation import gettext as _

from surveys.base.sheets import Problems, fold
from surveys.roster.importing.listing import Cells, Listing, Place

_HAS_LEFT = re.compile(
    r"(?i)\b(drop(ped)?|withdraw(n|al)?|withdrew|cancell?ed|deleted|inactive|wait ?list(ed)?)\b|"
    r"^(waiting|D[CDW]|W[DL]?|已?(退[选课選課]?|取消)|未选中|落选)$"
)
_HAS_STAYED = re.compile(r"(?i)not (dropped|withdrawn)|(enroll?ed|registered) (from|.*add/drop)")
_STUDENT = re.compile(r"|(student|learner)(enrollment)?|[学學]生")
_TEACHER = re.compile(
    r"(primary|lead|editing|co-?)?(teacher|instructor|lecturer|professor|faculty)(enrollment)?|"
    r"(任课|授课|主讲)?[教老][师師]"
)


def in_one_form(listing: Listing, problems: Problems) -> list[Listing]:
    return _by_role(_with_subjects(_without_leavers(listing, problems)), problems)


def _without_leavers(listing: Listing, problems: Problems) -> Listing:
    gone = []
    for (status,), positions in listing.grouped("status").items():
        if _HAS_LEFT.search(status) and not _HAS_STAYED.match(status):
            message = _("These rows are marked as dropped, and were skipped.")
            Place(listing, positions).report(problems, message, "status", status, warning=True)
            gone.append(positions)
    return listing.without(gone)


def _with_subjects(listing: Listing) -> Listing:
    """MATH 101 and PHYS 101 are two courses, although both have the course number 101."""
    if "subject" not in listing.columns:
        return listing
    texts: list[str] = []
    codes = np.zeros(len(listing), np.uint32)
    for (subject, number), positions in listing.grouped("subject", "course_code").items():
        codes[positions] = len(texts)
        texts.append(f"{subject} {number}" if number[:1].isdecimal() else number)
    return replace(listing, columns={**listing.columns, "course_code": Cells.of(texts, codes)})


def _by_role(listing: Listing, problems: Problems) -> list[Listing]:
    """A list with a role column has its teachers in the students' columns."""
    if "role" not in listing.columns or "student_id" not in listing.columns:
        return [listing]
    students, teachers, others = [], [], []
    for (role,), positions in listing.grouped("role").items():
        if _STUDENT.fullmatch(fold(role)):
            students.append(positions)
        elif _TEACHER.fullmatch(fold(role)):
            teachers.append(positions)
        else:
            message = _("These rows are neither students nor teachers, and were skipped.")
            Place(listing, positions).report(problems, message, "role", role, warning=True)
            others.append(positions)
    staff = listing.without(students + others)
    fields = {k.replace("student_", "teacher_"): k for k in staff.columns if "teacher_" not in k}
    staff = replace(
        staff,
        headers={new: staff.headers.get(old, "") for new, old in fields.items()},
        columns={new: staff.columns[old] for new, old in fields.items()},
    )
    return [listing.without(teachers + others), staff]
