"""Fields and shapes that several endpoints share."""

from collections.abc import Mapping
from datetime import datetime
from typing import Any

from django.db.models import QuerySet
from django.utils.translation import gettext_lazy as _
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from surveys.campaigns.office.times import CampusTimeField
from surveys.roster.access import departments_under

NO_SUCH_FIELD = _("There is no such field or parameter.")


class Shape(serializers.Serializer[Any]):
    def to_internal_value(self, data: Any) -> Any:
        # A misspelt filter or `dry_run` would otherwise be passed over in silence.
        if isinstance(data, Mapping) and (unknown := sorted(set(data) - set(self.fields))):
            raise serializers.ValidationError(
                {name[:100]: [NO_SUCH_FIELD] for name in unknown[:10]}
            )
        return super().to_internal_value(data)


class Id(serializers.IntegerField):
    def __init__(self, **options: Any) -> None:
        super().__init__(min_value=1, max_value=2**63 - 1, **options)


@extend_schema_field({"type": "integer", "minimum": 1})
class Reference(serializers.PrimaryKeyRelatedField[Any]):
    def __init__(self, queryset: QuerySet[Any], **options: Any) -> None:
        super().__init__(queryset=queryset, pk_field=Id(), **options)


class DepartmentFilter(Id):
    """As on the pages, a department takes in those under it."""

    def __init__(self, field: str) -> None:
        super().__init__(source=f"{field}__in", required=False, help_text="And those under it.")

    def run_validation(self, data: Any = serializers.empty) -> set[int]:
        return departments_under({super().run_validation(data)})


def staff_filter(field: str) -> serializers.CharField:
    lookup = f"{field}__number__iexact"
    return serializers.CharField(source=lookup, required=False, help_text="A staff ID.")


class CampusTime(serializers.DateTimeField):
    """Read as the office's forms read it: to the minute, in campus time unless it has an offset."""

    def to_internal_value(self, value: Any) -> datetime:
        if not isinstance(value, str):
            self.fail("invalid", format="2027-01-15T23:59")
        moment: datetime = CampusTimeField().clean(value)
        return moment


class Wording(Shape):
    en = serializers.CharField(default="", allow_blank=True)
    zh = serializers.CharField(default="", allow_blank=True)


class Named(Shape):
    id = serializers.IntegerField()
    name = serializers.CharField()


class Versioned(Named):
    family = serializers.UUIDField(help_text="Shared by all versions.")
    version = serializers.IntegerField()
    created_at = serializers.DateTimeField()


class PersonName(Named):
    number = serializers.CharField(help_text="Student or staff ID.")


class SectionName(Shape):
    id = serializers.IntegerField()
    code = serializers.CharField()
    course_code = serializers.CharField()
    course_name = serializers.CharField()
    course_type = serializers.CharField()


class Detail(Shape):
    field = serializers.CharField(help_text="A dotted path, or a roster's column. May be empty.")
    message = serializers.CharField()
