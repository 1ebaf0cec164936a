from django.urls import path

from evaluation.reports.studies import starting, views

ONE = "scoring/studies/<int:study_id>/"

urlpatterns = [
    path("scoring/studies/", views.study_list, name="studies"),
    path("scoring/studies/new/", starting.new_study, name="study-new"),
    path(ONE, views.ranked_rows, name="study"),
    path(f"{ONE}models/", views.study_models, name="study-models"),
    path(f"{ONE}workbook/", views.workbook, name="study-workbook"),
    path(f"{ONE}delete/", views.delete, name="study-delete"),
]
