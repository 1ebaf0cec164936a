from django.urls import path

from surveys.campaigns.ratings import preview, views

urlpatterns = [
    path("campaigns/import/", views.import_page, name="ratings-import"),
    path("campaigns/import/<int:campaign_id>/delete/", views.delete_page, name="ratings-delete"),
    path(
        "questionnaires/<int:questionnaire_id>/preview/",
        preview.preview_page,
        name="questionnaire-preview",
    ),
]
