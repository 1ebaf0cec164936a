"""Which teachings of a term get rated, and by which students."""

from collections import defaultdict

from django.db.models import Q, QuerySet
from django.db.models.functions import Coalesce

from surveys.roster.models import Enrolment, Section, Teaching


def rated_teachings(term_id: int) -> QuerySet[Teaching]:
    return Teaching.objects.filter(
        section__term_id=term_id,
        section__left_out=False,
        section__merged_into=None,
        left_out=False,
    )


def students_by_section(term_id: int, only: int | None = None) -> dict[int, set[int]]:
    """Active students' ids by section id, with merged sections counted as one."""
    enrolments = Enrolment.objects.filter(
        section__term_id=term_id, section__left_out=False, student__is_active=True
    ).values_list(Coalesce("section__merged_into", "section"), "student_id")
    if only is not None:
        parts = Section.objects.filter(Q(pk=only) | Q(merged_into=only))
        enrolments = enrolments.filter(section__in=parts)
    students = defaultdict(set)
    for section_id, student_id in enrolments:
        students[section_id].add(student_id)
    return students
