"""Django's settings, from the environment. docs/settings.md lists the variables."""

import os
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import dj_database_url
import django_stubs_ext

from evaluation.site.api_settings import *  # noqa: F403
from evaluation.site.home import database_file, is_embedded, recall
from evaluation.site.sign_on_settings import *  # noqa: F403
from evaluation.site.wiring import CLOSING_STEPS as CLOSING_STEPS
from evaluation.site.wiring import COPY_STEPS as COPY_STEPS
from evaluation.site.wiring import JOB_HANDLERS as JOB_HANDLERS
from evaluation.site.wiring import READINESS_CHECKS as READINESS_CHECKS

django_stubs_ext.monkeypatch()

SITE = Path(__file__).resolve().parent
env = os.environ.get

DEBUG = False
DEMO = env("PINGJIAO_DEMO") == "1"
SECRET_KEY = env("PINGJIAO_SECRET_KEY") or recall("secret")
_address = env("PINGJIAO_URL") or recall("address") or "http://127.0.0.1:8000"
SITE_URL = _address.strip().lower().rstrip("/")  # or HTTPS:// would leave the cookies insecure
REDIS_URL = env("REDIS_URL", "")
JOB_QUIET_SECONDS = float(env("PINGJIAO_JOB_QUIET_SECONDS") or 60)
SWEEP_SECONDS = float(env("PINGJIAO_SWEEP_SECONDS") or 10)

ALLOWED_HOSTS = [urlsplit(SITE_URL).hostname or "", "localhost", "127.0.0.1", "[::1]"]
CSRF_TRUSTED_ORIGINS = [SITE_URL]
if SITE_URL.startswith("https://"):  # then a proxy ends TLS, and says so in a header
    SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = LANGUAGE_COOKIE_SECURE = True
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_SSL_REDIRECT = True
    SECURE_SSL_HOST = urlsplit(SITE_URL).netloc
    SECURE_REDIRECT_EXEMPT = [r"^healthz$"]
    SECURE_HSTS_SECONDS = 365 * 24 * 60 * 60
    SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True
SESSION_COOKIE_AGE = 12 * 60 * 60
SESSION_EXPIRE_AT_BROWSER_CLOSE = True  # students share computers

DATABASES: dict[str, Any]
if is_embedded():
    DATABASES = {
        "default": {
            "ENGINE": "django.db.backends.sqlite3",
            "NAME": database_file(),
            "CONN_MAX_AGE": None,
            "OPTIONS": {
                "transaction_mode": "IMMEDIATE",
                "timeout": 20,
                "init_command": (
                    "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; PRAGMA secure_delete=ON"
                ),
            },
        }
    }
else:
    # The health check spares the first student after a restart of PostgreSQL an error page.
    DATABASES = {"default": dj_database_url.config(conn_max_age=60, conn_health_checks=True)}
    DATABASES["default"]["OPTIONS"] = {
        "connect_timeout": 5,
        "keepalives_idle": 30,
        "keepalives_interval": 10,
        "keepalives_count": 3,
        **DATABASES["default"].get("OPTIONS", {}),
    }
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

INSTALLED_APPS = [
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.messages",
    "django.contrib.staticfiles",
    "django.forms",
    "django_htmx",
    "rest_framework",
    "drf_spectacular_sidecar",
    "surveys.base",
    "surveys.roster",
    "surveys.indicators",
    "surveys.campaigns",
    "evaluation.scoring",
    "evaluation.reports",
    "evaluation.site",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "evaluation.site.middleware.protective_headers",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.locale.LocaleMiddleware",
    "django.middleware.common.CommonMiddleware",
    "evaluation.site.middleware.explained_refusals",
    "surveys.base.campus.campus_time",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.auth.middleware.LoginRequiredMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
]
ROOT_URLCONF = "evaluation.site.urls"
MOST_REQUEST_BYTES = 110 * 2**20  # the largest upload, and its form
FILE_UPLOAD_MAX_MEMORY_SIZE = MOST_REQUEST_BYTES  # it may pair names with answers: not to disk

AUTH_USER_MODEL = "roster.Person"
LOGIN_URL = "sign-in"
LOGIN_REDIRECT_URL = "home"
MESSAGE_STORAGE = "django.contrib.messages.storage.cookie.CookieStorage"

FORM_RENDERER = "evaluation.site.form_renderer.FormRenderer"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        # Inside the package when installed, beside it in a checkout.
        "DIRS": [
            SITE / "templates" if (SITE / "templates").is_dir() else SITE.parents[1] / "templates"
        ],
        "APP_DIRS": True,
        "OPTIONS": {
            "builtins": [
                "django.templatetags.i18n",
                "django.templatetags.static",
                "evaluation.site.tags",
            ],
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.messages.context_processors.messages",
                "evaluation.site.navigation.page_frame",
            ],
        },
    }
]
STATIC_URL = "/static/"
WHITENOISE_USE_FINDERS = True  # so that there is no collecting step and no folder to write to
WHITENOISE_MAX_AGE = 3600

LANGUAGE_CODE = "en"
LANGUAGES = [("en", "English"), ("zh-hans", "简体中文")]
LOCALE_PATHS = [SITE / "locale"]  # ahead of the libraries' catalogues
LANGUAGE_COOKIE_AGE = 365 * 24 * 60 * 60
TIME_ZONE = "UTC"  # pages use the campus's

EMAIL_HOST = env("PINGJIAO_SMTP_HOST", "")
EMAIL_PORT = int(env("PINGJIAO_SMTP_PORT") or 587)
EMAIL_HOST_USER = env("PINGJIAO_SMTP_USER", "")
EMAIL_HOST_PASSWORD = env("PINGJIAO_SMTP_PASSWORD", "")
_smtp_security = env("PINGJIAO_SMTP_SECURITY", "").lower()
EMAIL_USE_SSL = _smtp_security == "ssl" if _smtp_security else EMAIL_PORT == 465
EMAIL_USE_TLS = not EMAIL_USE_SSL and _smtp_security != "none"
EMAIL_TIMEOUT = 10
DEFAULT_FROM_EMAIL = env("PINGJIAO_MAIL_FROM") or f"pingjiao@{ALLOWED_HOSTS[0]}"

# No error mail: Django's carries the request's form data, which may be a ballot.
LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"()": "evaluation.site.logs.DiscreetFormatter"}},
    "handlers": {"console": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["console"], "level": "WARNING"},
    "loggers": {"django": {"handlers": [], "level": "ERROR"}},
}
