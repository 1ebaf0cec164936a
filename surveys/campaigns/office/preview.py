"""A questionnaire as a student sees it, drawn by the students' own renderer."""

from django.conf import settings
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils import translation

from surveys.base.paging import query_text
from surveys.campaigns.rating_form import RatingForm
from surveys.indicators.models import Questionnaire
from surveys.roster.access import SignedInRequest, allow
from surveys.roster.models import Role


@allow(Role.OFFICE)
def preview_page(request: SignedInRequest, questionnaire_id: int) -> HttpResponse:
    questionnaire = get_object_or_404(Questionnaire, pk=questionnaire_id)
    asked = query_text(request, "in")
    language = asked if asked in dict(settings.LANGUAGES) else translation.get_language()
    with translation.override(language):
        questions = RatingForm(questionnaire.layout).render()
    context = {"questionnaire": questionnaire, "questions": questions, "shown_in": language}
    return render(request, "office/questionnaires/preview.html", context)
