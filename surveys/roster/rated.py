"""Which teachings of a term get rated, and by which students."""

from collections import defaultdict
from typing import Any

from django.db.models import Aggregate, Exists, OuterRef, Q, QuerySet, TextField

from surveys.base.narrowing import among
from surveys.roster.models import Enrolment, Person, Section, Teaching, Term


def newest_term_with_students() -> Term | None:
    """The newest of all may be one that only holds imported ratings."""
    enrolled = Enrolment.objects.filter(section__term=OuterRef("pk"))
    return Term.objects.filter(Exists(enrolled)).first()


def rated_teachings(term_id: int) -> QuerySet[Teaching]:
    return Teaching.objects.filter(
        section__term_id=term_id,
        section__left_out=False,
        section__merged_into=None,
        left_out=False,
    )


def students_by_section(term_id: int, only: int | None = None) -> dict[int, set[int]]:
    """Active students' ids by section id, with merged sections counted as one."""
    sections = Section.objects.filter(term_id=term_id, left_out=False)
    if only is not None:
        sections = sections.filter(Q(pk=only) | Q(merged_into=only))
    chosen = among("section", sections) if only is None else Q(section__in=sections)
    students = students_grouped(Enrolment.objects.filter(chosen))
    # Joining the people would take PostgreSQL five times as long.
    if inactive := set(Person.objects.filter(is_active=False).values_list("pk", flat=True)):
        for enrolled in students.values():
            enrolled -= enrolled & inactive  # so that the time goes by the smaller set
    merged = sections.exclude(merged_into=None)
    for part, main in merged.values_list("pk", "merged_into__pk"):
        students[main] |= students.pop(part, set())
    return students


class JoinedIds(Aggregate):
    """A group's ids as one text, with commas between."""

    template = "STRING_AGG(%(expressions)s::text, ',')"
    output_field = TextField()

    def as_sqlite(self, compiler: Any, connection: Any, **context: Any) -> Any:
        return self.as_sql(compiler, connection, template="GROUP_CONCAT(%(expressions)s)")


def students_grouped(enrolments: QuerySet[Enrolment]) -> dict[int, set[int]]:
    """Students' ids by section id. A row for each enrolment would take several times as long."""
    rows = enrolments.values_list("section").annotate(students=JoinedIds("student"))
    return defaultdict(set, {section: set(map(int, ids.split(","))) for section, ids in rows})
