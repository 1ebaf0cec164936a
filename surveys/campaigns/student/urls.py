from django.urls import path

from surveys.campaigns.student import views

urlpatterns = [
    path("", views.my_invitations, name="my-invitations"),
    path("<int:invitation_id>/", views.rate, name="rate"),
    path("<int:invitation_id>/decline/", views.decline, name="decline"),
    path("<int:invitation_id>/restore/", views.restore, name="restore"),
    path("privacy/", views.privacy, name="privacy"),
]
