"""Pushing rosters."""

from typing import Any

from django.utils.translation import gettext as _
from drf_spectacular.utils import extend_schema, extend_schema_field
from rest_framework import parsers, serializers
from rest_framework.request import Request
from rest_framework.response import Response

from evaluation.site.api.bodies import JsonParser, TooLarge
from evaluation.site.api.endpoints import Endpoint
from evaluation.site.api.fields import NO_SUCH_FIELD, Shape
from evaluation.site.api.pushing import Rows, start_push
from evaluation.site.api.views.jobs import Job, accepted
from surveys.base.errors import Refused
from surveys.base.sheets import UPLOAD_LIMITS
from surveys.roster.importing import FIELDS, Mode
from surveys.roster.importing.checks import LONGEST_TERM


class RosterParser(JsonParser):
    most_bytes = UPLOAD_LIMITS.file_bytes
    most_containers = UPLOAD_LIMITS.rows


@extend_schema_field(
    {
        "type": "array",
        "minItems": 1,
        "items": {
            "type": "object",
            "properties": {name: {"type": "string", "nullable": True} for name in FIELDS},
            "additionalProperties": False,
        },
    }
)
class RowsField(serializers.Field[Rows, Any, Any, Any]):
    """Not a list of serializers, which would take a minute over a large university's rows."""

    def to_internal_value(self, data: Any) -> Rows:
        if not (isinstance(data, list) and data):
            raise serializers.ValidationError(_("Give a list of one or more rows."))
        for number, row in enumerate(data, 1):
            if not isinstance(row, dict) or not set(map(type, row.values())) <= {str, type(None)}:
                # A number is refused, because it has already lost the zeros of an ID like 00123.
                raise serializers.ValidationError(
                    _("Row %(row)s must be an object whose values are all text or null.")
                    % {"row": number}
                )
        if unknown := set().union(*data).difference(FIELDS):
            raise serializers.ValidationError({min(unknown)[:100]: [NO_SUCH_FIELD]})
        return data


class PushOptions(Shape):
    term = serializers.CharField(
        max_length=LONGEST_TERM,
        default="",
        allow_blank=True,
        help_text="The term's name. Empty: the term that the rows name.",
    )
    mode = serializers.ChoiceField(Mode.choices, default=Mode.ADD.value)
    dry_run = serializers.BooleanField(default=False, help_text="Check, but store nothing.")


class RosterRows(PushOptions):
    rows = RowsField()


class RosterFiles(PushOptions):
    files = serializers.ListField(child=serializers.FileField(max_length=255), allow_empty=False)


class Rosters(Endpoint):
    parser_classes = (RosterParser, parsers.MultiPartParser)

    @extend_schema(
        request={"application/json": RosterRows, "multipart/form-data": RosterFiles},
        responses={202: Job},
    )
    def post(self, request: Request) -> Response:
        """Import a roster, all of it or none.

        The job's `roster` says what changed, and its `details` name the rows at fault.
        """
        try:
            UPLOAD_LIMITS.check_bytes(int(request.META.get("CONTENT_LENGTH") or 0))
        except Refused as refusal:
            raise TooLarge(str(refusal)) from None
        is_files = request.content_type.startswith("multipart/")
        options = self.body(RosterFiles if is_files else RosterRows)
        rows, files = options.pop("rows", None), options.pop("files", ())
        contents = [(file.name, file.read()) for file in files]
        return accepted(start_push(contents, rows, options, self.person))
