"""Correcting a term's roster by hand. Later imports keep these corrections."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db import transaction
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from surveys.base.audit import record
from surveys.base.errors import Refused
from surveys.campaigns.invitations import changing_roster, lock_term
from surveys.campaigns.models import Assignment, BallotBox, Campaign
from surveys.campaigns.rosters.own_teaching import keeping_own_teachings
from surveys.roster.importing.matching import code_key
from surveys.roster.models import Department, Person, Section, Teaching, Term
from surveys.roster.sign_offs import void_sign_offs
from surveys.roster.usage import unused


@contextmanager
def _correcting(
    section: Section, by: Person, action: str, person: Person | None = None
) -> Iterator[None]:
    with changing_roster(section.term_id, section.pk), keeping_own_teachings(section.term_id, by):
        try:
            section.refresh_from_db()
        except Section.DoesNotExist:
            raise Refused(_("This section has been deleted.")) from None
        record(by, action, f"{section} · {section.term}", person=person)
        affected = _departments_of(section)
        yield
        void_sign_offs(section.term_id, affected | _departments_of(section))


def _departments_of(section: Section) -> set[int]:
    return {one.department_id for one in (section, section.merged_into) if one}


def add_section(
    term: Term,
    by: Person,
    *,
    code: str,
    course_code: str,
    course_name: str,
    course_type: str,
    department: Department,
) -> Section:
    with transaction.atomic():
        lock_term(term.pk)
        taken = {
            tuple(map(code_key, row)) for row in term.sections.values_list("course_code", "code")
        }
        if (code_key(course_code), code_key(code)) in taken:
            raise Refused(_("This term already has this section of this course."))
        section = term.sections.create(
            code=code,
            course_code=course_code,
            course_name=course_name,
            course_type=course_type,
            department=department,
            by_hand=True,
        )
        void_sign_offs(term.pk, [department.pk])
        record(by, gettext_noop("Added a section"), f"{section} · {term}")
    return section


def edit_section(
    section: Section, by: Person, *, course_name: str, course_type: str, department: Department
) -> None:
    """Its codes stay, since the next import finds it by them."""
    with _correcting(section, by, gettext_noop("Changed a section")):
        section.course_name, section.course_type = course_name, course_type
        section.department, section.by_hand = department, True
        section.save()


def delete_section(section: Section, by: Person) -> None:
    with _correcting(section, by, gettext_noop("Deleted a section")):
        if section.merged.exists():
            raise Refused(_("Other sections are merged into this one. Undo that first."))
        Assignment.objects.filter(teaching__section=section, submitted_at=None).delete()
        if unused(section.teachings.all()).count() != section.teachings.count():
            raise Refused(_("This section is part of a campaign. Leave it out instead."))
        Section.objects.filter(pk=section.pk).delete()


def leave_out_section(section: Section, left_out: bool, by: Person) -> None:
    action = gettext_noop("Left a section out") if left_out else gettext_noop("Put a section back")
    with _correcting(section, by, action):
        _set_left_out(section, left_out)


def leave_out_teaching(teaching: Teaching, left_out: bool, by: Person) -> None:
    action = (
        gettext_noop("Left a teaching out") if left_out else gettext_noop("Put a teaching back")
    )
    with _correcting(teaching.section, by, action, teaching.teacher):
        for current in Teaching.objects.filter(pk=teaching.pk):
            _set_left_out(current, left_out)


def _set_left_out(row: Section | Teaching, left_out: bool) -> None:
    row.by_hand |= row.dropped and not left_out  # or the next import would drop it again
    row.left_out, row.dropped = left_out, False
    row.save()


def add_teacher(section: Section, teacher: Person, by: Person) -> None:
    with _correcting(section, by, gettext_noop("Added a teacher to a section"), teacher):
        if section.merged_into_id:
            raise Refused(_("Add the teacher to the section that this one is merged into."))
        if not section.teachings.get_or_create(teacher=teacher, defaults={"by_hand": True})[1]:
            raise Refused(_("%(name)s is already listed here.") % {"name": teacher})
        Person.objects.filter(pk=teacher.pk).update(is_teacher=True)


def remove_teacher(teaching: Teaching, by: Person) -> None:
    """A teaching that has a ballot box or a result is left out instead."""
    action = gettext_noop("Removed a teacher from a section")
    with _correcting(teaching.section, by, action, teaching.teacher):
        teaching.assignments.filter(submitted_at=None).delete()
        this = Teaching.objects.filter(pk=teaching.pk)
        this.update(left_out=True, dropped=False)
        unused(this).delete()


def enrol_student(section: Section, student: Person, by: Person) -> None:
    with _correcting(section, by, gettext_noop("Enrolled a student"), student):
        if not section.enrolments.get_or_create(student=student, defaults={"by_hand": True})[1]:
            raise Refused(_("%(name)s is already listed here.") % {"name": student})
        Person.objects.filter(pk=student.pk).update(is_student=True)


def drop_student(section: Section, student: Person, by: Person) -> None:
    with _correcting(section, by, gettext_noop("Dropped a student"), student):
        section.enrolments.filter(student=student).delete()


def merge_section(section: Section, into: Section, by: Person) -> None:
    """Have the students of `section` rate the teachings of `into`, as one class."""
    with _correcting(section, by, gettext_noop("Merged a section")):
        main = Section.objects.filter(pk=into.pk, term=section.term).exclude(pk=section.pk).first()
        if main is None:
            raise Refused(_("Choose another section of the same term."))
        if obstacle := obstacle_to_merging(section, main):
            raise Refused(obstacle)
        if section.merged_into_id or main.merged_into_id or section.merged.exists():
            raise Refused(
                _("One of these is already merged. Merge every section into the same main one.")
            )
        if main.left_out:
            raise Refused(_("That section is left out, so nobody would be rated."))
        unrated = section.teachings.filter(left_out=False).exclude(
            teacher__in=main.teachings.values("teacher")
        )
        if teaching := unrated.first():
            raise Refused(
                _(
                    "%(name)s does not teach %(section)s and would not be rated. "
                    "Add them there, or leave them out here, first."
                )
                % {"name": teaching.teacher, "section": main}
            )
        section.merged_into = main
        section.save()


def unmerge_section(section: Section, by: Person) -> None:
    with _correcting(section, by, gettext_noop("Undid a merge")):
        if section.merged_into is None:
            raise Refused(_("This section is not merged."))
        if obstacle := obstacle_to_merging(section, section.merged_into):
            raise Refused(obstacle)
        section.merged_into = None
        section.save()


def obstacle_to_merging(*sections: Section) -> str:
    """Students who have answered in one section would be invited again in the other."""
    may_reopen = BallotBox.objects.filter(
        teaching__section__in=sections,
        ballots__gt=0,
        campaign__answers_seen=False,
        campaign__fingerprint=None,
    )
    open_now = Campaign.objects.filter(term=sections[0].term_id, state=Campaign.State.OPEN)
    if open_now.exists() or may_reopen.exists():
        return _(
            "Merges cannot change while a campaign of this term is open or could reopen, "
            "because a student might then rate the same teacher twice."
        )
    return ""
