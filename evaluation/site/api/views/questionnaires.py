"""Managing questionnaires."""

from typing import Any

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from evaluation.site.api import layouts
from evaluation.site.api.endpoints import Endpoint, Listing
from evaluation.site.api.fields import Shape, Versioned
from surveys.indicators import models
from surveys.indicators.layout import Layout
from surveys.indicators.questionnaires import delete_questionnaire, save_questionnaire, stamp_of


class QuestionnaireVersion(Versioned):
    frozen = serializers.BooleanField(help_text="A campaign has opened with it.")


class Questionnaire(QuestionnaireVersion):
    layout = layouts.Layout(source="definition")
    stamp = serializers.SerializerMethodField()

    def get_stamp(self, questionnaire: models.Questionnaire) -> str:
        return stamp_of(questionnaire)


class NewQuestionnaire(Shape):
    name = serializers.CharField()
    layout = layouts.Layout()


class QuestionnaireEdit(NewQuestionnaire):
    stamp = serializers.CharField(
        required=False, help_text="As last read. The edit is refused if it has changed since."
    )


class Questionnaires(Listing):
    """List every version of every questionnaire."""

    shape = QuestionnaireVersion
    filters = {
        "family": serializers.UUIDField(required=False),
        "frozen": serializers.BooleanField(required=False),
    }
    searched = ("name",)
    sorts = {"id": "pk", "name": "name", "version": "version"}

    def rows(self, **ids: int) -> QuerySet[Any]:
        return models.Questionnaire.objects.defer("definition")

    @extend_schema(request=NewQuestionnaire, responses={201: Questionnaire})
    def post(self, request: Request) -> Response:
        """Make a questionnaire."""
        given = self.body(NewQuestionnaire)
        made = save_questionnaire(given["name"], Layout.from_data(given["layout"]), self.person)
        return Response(Questionnaire(made).data, status=201)


class OneQuestionnaire(Endpoint):
    @extend_schema(responses=Questionnaire)
    def get(self, request: Request, questionnaire_id: int) -> Response:
        """Read one version."""
        found = get_object_or_404(models.Questionnaire, pk=questionnaire_id)
        return Response(Questionnaire(found).data)

    @extend_schema(request=QuestionnaireEdit, responses=Questionnaire)
    def put(self, request: Request, questionnaire_id: int) -> Response:
        """Edit the latest version.

        A frozen version stays as it is, and the reply is a new version with its own id.
        """
        found = get_object_or_404(models.Questionnaire, pk=questionnaire_id)
        given = self.body(QuestionnaireEdit)
        layout = Layout.from_data(given["layout"])
        saved = save_questionnaire(
            given["name"], layout, self.person, editing=found, stamp=given.get("stamp")
        )
        return Response(Questionnaire(saved).data)

    @extend_schema(responses={204: None})
    def delete(self, request: Request, questionnaire_id: int) -> Response:
        """Delete a version that no campaign uses."""
        found = get_object_or_404(models.Questionnaire, pk=questionnaire_id)
        delete_questionnaire(found, self.person)
        return Response(status=204)
