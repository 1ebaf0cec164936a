from django.urls import path

from surveys.roster.sign_in import account, views
from surveys.roster.sign_in.providers.views import come_back, leave

urlpatterns = [
    path("sign-in/", views.sign_in, name="sign-in"),
    path("sign-in/link/", views.ask_for_link, name="sign-in-by-mail"),
    path("sign-in/link/<slug:secret>/", views.follow_link, name="sign-in-link"),
    path("sign-in/code/", views.enter_code, name="sign-in-code"),
    path("sign-in/cas/", leave, {"name": "cas"}, name="sign-in-cas"),
    path("sign-in/cas/return/", come_back, {"name": "cas"}, name="sign-in-cas-return"),
    path("sign-in/oidc/", leave, {"name": "oidc"}, name="sign-in-oidc"),
    path("sign-in/oidc/return/", come_back, {"name": "oidc"}, name="sign-in-oidc-return"),
    path("sign-out/", views.sign_out, name="sign-out"),
    path("welcome/<slug:secret>/", views.first_admin, name="first-admin"),
    path("account/", account.account, name="account"),
    path("account/password/", account.password, name="password"),
]
