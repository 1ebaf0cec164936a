"""Reading one term's rows out of a table that holds many terms' millions."""

from typing import Any

from django.db.models import Count, Max, Min, Q, QuerySet

MOST_GAPS = 2000


def among(field: str, rows: QuerySet[Any]) -> Q:
    """`field IN rows`, for thousands of rows that were made together, such as a term's sections.

    As a range of ids less its gaps, PostgreSQL reads one stretch of an index and joins nothing.
    As a subquery, it reads every term's rows.
    """
    ends = rows.aggregate(first=Min("pk"), last=Max("pk"), count=Count("pk", distinct=True))
    span = ends["first"] or 0, ends["last"] or 0
    within = Q(**{f"{field}__id__range": span})
    if ends["count"] == span[1] - span[0] + 1:
        return within
    others = rows.model._base_manager.filter(pk__range=span).exclude(pk__in=rows)
    gaps = list(others.values_list("pk", flat=True)[: MOST_GAPS + 1])
    chosen = Q(**{f"{field}__in": rows}) if len(gaps) > MOST_GAPS else ~Q(**{f"{field}__in": gaps})
    return within & chosen
