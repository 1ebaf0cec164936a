"""Whether anything that must be kept, such as a ballot box or a result, points at a row."""

from typing import TypeVar

from django.db import models
from django.db.models import Exists, ManyToOneRel, OuterRef, QuerySet

M = TypeVar("M", bound=models.Model)


def unused(rows: QuerySet[M], besides: type[models.Model] | None = None) -> QuerySet[M]:
    """Those of `rows` that no protecting key refers to, whichever app holds it."""
    for relation in rows.model._meta.get_fields(include_hidden=True):
        if not isinstance(relation, ManyToOneRel) or relation.related_model is besides:
            continue
        if relation.on_delete is models.PROTECT:
            users = relation.field.model._base_manager.filter(
                **{relation.field.name: OuterRef("pk")}
            )
            rows = rows.filter(~Exists(users))
    return rows
