from django.urls import path

from evaluation.reports.runs import views

urlpatterns = [
    path("results/<int:run_id>/models/", views.models, name="run-models"),
    path("results/compare/", views.comparison, name="run-compare"),
    path(
        "results/compare/<int:first_id>/<int:second_id>/workbook/",
        views.comparison_workbook,
        name="run-compare-workbook",
    ),
]
