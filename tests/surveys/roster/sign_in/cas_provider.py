"""django-cas-server on loopback, with one made-up user: `cas_provider.py PORT FOLDER`."""

import sys
from wsgiref.simple_server import make_server

from django.conf import settings
from django.core.management import call_command
from django.core.wsgi import get_wsgi_application
from django.urls import include, path

port, folder = int(sys.argv[1]), sys.argv[2]
settings.configure(
    SECRET_KEY="only-for-tests",
    ALLOWED_HOSTS=["127.0.0.1"],
    ROOT_URLCONF=__name__,
    STATIC_URL="/static/",
    DATABASES={"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": f"{folder}/cas.db"}},
    INSTALLED_APPS=[
        *(f"django.contrib.{app}" for app in ("auth", "contenttypes", "sessions", "messages")),
        "cas_server",
    ],
    MIGRATION_MODULES=dict.fromkeys(["auth", "contenttypes", "sessions", "cas_server"]),
    MIDDLEWARE=[
        "django.contrib.sessions.middleware.SessionMiddleware",
        "django.contrib.messages.middleware.MessageMiddleware",
    ],
    TEMPLATES=[{"BACKEND": "django.template.backends.django.DjangoTemplates", "APP_DIRS": True}],
    CAS_AUTH_CLASS="cas_server.auth.TestAuthUser",
    CAS_TEST_USER="s2026001",
    CAS_TEST_ATTRIBUTES={"staffNumber": "T7"},
    # Either would make the server ask the internet for its newest version.
    CAS_NEW_VERSION_HTML_WARNING=False,
    CAS_NEW_VERSION_EMAIL_WARNING=False,
)
application = get_wsgi_application()
urlpatterns = [path("cas/", include("cas_server.urls"))]
call_command("migrate", run_syncdb=True, verbosity=0)

from cas_server.models import ServicePattern  # noqa: E402

ServicePattern.objects.create(pattern=r"^http://127\.0\.0\.1").attributs.create(name="*")
make_server("127.0.0.1", port, application).serve_forever()
