from django.urls import path

from surveys.indicators.editor import views

ONE = "questionnaires/<int:questionnaire_id>/"

urlpatterns = [
    path("questionnaires/", views.questionnaire_list, name="questionnaires"),
    path("questionnaires/new/", views.editor, name="questionnaire-new"),
    path("questionnaires/preset/", views.start_from_preset, name="questionnaire-preset"),
    path(ONE, views.questionnaire_page, name="questionnaire"),
    path(f"{ONE}edit/", views.editor, name="questionnaire-edit"),
    path(f"{ONE}copy/", views.copy, name="questionnaire-copy"),
    path(f"{ONE}delete/", views.delete, name="questionnaire-delete"),
]
