"""Finding a term's sections."""

from django.db.models import (
    Count,
    Exists,
    Func,
    IntegerField,
    OuterRef,
    Prefetch,
    Q,
    QuerySet,
    Subquery,
)
from django.utils.translation import gettext_lazy as _

from surveys.roster.models import Enrolment, Section, Teaching

STATES = {
    "rated": _("To be rated"),
    "no-teacher": _("No teacher"),
    "no-students": _("No students"),
    "team": _("Team-taught"),
    "merged": _("Merged"),
    "left-out": _("Left out"),
}


def matching(sections: QuerySet[Section], text: str) -> QuerySet[Section]:
    """By any part of a code, the course's name or a teacher's name, or by a whole staff ID."""
    taught = Teaching.objects.filter(
        Q(teacher__name__icontains=text) | Q(teacher__number__iexact=text)
    )
    return sections.filter(
        Q(code__icontains=text)
        | Q(course_code__icontains=text)
        | Q(course_name__icontains=text)
        | Q(pk__in=taught.values("section"))
    )


def in_state(sections: QuerySet[Section], state: str) -> QuerySet[Section]:
    """`state` is a key of `STATES`; any other selects everything."""
    teachings = Teaching.objects.filter(left_out=False)
    teams = teachings.values("section").annotate(n=Count("pk")).filter(n__gt=1).values("section")
    has_students = Exists(Enrolment.objects.filter(section=OuterRef("pk")))
    merged_into = Section.objects.exclude(merged_into=None).values("merged_into")
    rated = Q(left_out=False, merged_into=None)
    conditions = {
        "rated": rated,
        "no-teacher": rated & ~Exists(teachings.filter(section=OuterRef("pk"))),
        "no-students": rated & ~has_students & ~Q(pk__in=merged_into),
        "team": Q(pk__in=teams),
        "merged": Q(merged_into__isnull=False) | Q(pk__in=merged_into),
        "left-out": Q(left_out=True),
    }
    return sections.filter(conditions.get(state, Q()))


def ids_by_size(sections: QuerySet[Section], largest_first: bool) -> list[int]:
    """Counted in one pass and sorted here: the database would count again to page them."""
    enrolments = Enrolment.objects.filter(section__in=sections)
    sizes = dict(enrolments.values_list("section").annotate(n=Count("*")))
    ids = sections.order_by("pk").values_list("pk", flat=True)
    return sorted(ids, key=lambda pk: sizes.get(pk, 0), reverse=largest_first)


def with_details(sections: QuerySet[Section]) -> QuerySet[Section]:
    """With `students` counted, and all that a list shows loaded."""
    enrolled = Enrolment.objects.filter(section=OuterRef("pk"))
    count = enrolled.values(n=Func(template="COUNT(*)", output_field=IntegerField()))
    teachings = Teaching.objects.select_related("teacher").order_by("pk")
    return (
        sections.annotate(students=Subquery(count))
        .select_related("department", "merged_into")
        .prefetch_related(Prefetch("teachings", teachings))
    )
