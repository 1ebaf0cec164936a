"""One teaching's report: the data that its page shows, or the PDF."""

from dataclasses import is_dataclass
from datetime import datetime
from functools import cache
from types import UnionType
from typing import Any, get_args, get_origin, get_type_hints

from django.http import FileResponse
from django.shortcuts import get_object_or_404
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from evaluation.reports.pdf import PDF_TYPE
from evaluation.reports.teacher.building import read_report, readable_results, report_on
from evaluation.reports.teacher.document import document_pdf, report_document
from evaluation.reports.teacher.report import Report
from evaluation.reports.teacher.views import READERS
from evaluation.site.api.endpoints import Endpoint
from evaluation.site.api.fields import Shape
from surveys.base.files import download

_PLAIN_FIELDS: dict[type, Any] = {
    str: serializers.CharField,
    int: serializers.IntegerField,
    float: serializers.FloatField,
    bool: serializers.BooleanField,
    datetime: serializers.DateTimeField,
}


@cache
def _shape_of(kind: type) -> type[Shape]:
    """Derived from the dataclass, so that the schema cannot fall behind the page."""
    fields = {name: _field_of(hint) for name, hint in get_type_hints(kind).items()}
    return type("Report" + kind.__name__.removeprefix("Report"), (Shape,), fields)


def _field_of(hint: Any, **options: Any) -> Any:
    if get_origin(hint) is UnionType:
        return _field_of(get_args(hint)[0], allow_null=True)
    if get_origin(hint) in (list, tuple):
        return serializers.ListField(child=_field_of(get_args(hint)[0]), **options)
    kind: Any = hint
    return (_shape_of(kind) if is_dataclass(hint) else _PLAIN_FIELDS[hint])(**options)


class OneReport(Endpoint):
    roles = READERS

    @extend_schema(responses=_shape_of(Report))
    def get(self, request: Request, result_id: int) -> Response:
        """Read a report.

        `figures` is null unless the teaching is scored. Reading another person's report goes in
        the audit trail.
        """
        return Response(_shape_of(Report)(read_report(result_id, self.person)).data)


class ReportPdf(Endpoint):
    roles = READERS

    @extend_schema(responses={(200, PDF_TYPE): OpenApiTypes.BINARY})
    def get(self, request: Request, result_id: int) -> FileResponse:
        """Download a report as a PDF, in the language of `Accept-Language`."""
        result = get_object_or_404(readable_results(self.person), pk=result_id)
        document = report_document(report_on(result, self.person, exported=True))
        return download(f"report-{result_id}.pdf", document_pdf(document))
