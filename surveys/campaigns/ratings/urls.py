from django.urls import path

from surveys.campaigns.ratings import views

urlpatterns = [
    path("campaigns/import/", views.import_page, name="ratings-import"),
    path("campaigns/import/<int:campaign_id>/delete/", views.delete, name="ratings-delete"),
]
