from django.contrib.auth.views import LoginView, LogoutView
from django.urls import path

from surveys.roster.access import public

urlpatterns = [
    path("sign-in/", LoginView.as_view(template_name="shared/form_page.html"), name="sign-in"),
    path("sign-out/", public(LogoutView.as_view(next_page="sign-in")), name="sign-out"),
    path("account/", LoginView.as_view(template_name="shared/form_page.html"), name="account"),
]
