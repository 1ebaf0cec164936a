"""Settings for passwords and for the campus's single sign-on. docs/sign-in.md explains them."""

import os
from importlib.util import find_spec

from django.core.exceptions import ImproperlyConfigured

SESSION_ENGINE = "surveys.roster.sign_in.lookups"
AUTHENTICATION_BACKENDS = ["surveys.roster.sign_in.lookups.PersonBackend"]
PASSWORD_HASHERS = ["surveys.roster.sign_in.hashers.CampusArgon2Hasher"]
_VALIDATORS = "django.contrib.auth.password_validation"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"{_VALIDATORS}.MinimumLengthValidator", "OPTIONS": {"min_length": 10}},
    {"NAME": f"{_VALIDATORS}.CommonPasswordValidator"},
    {"NAME": f"{_VALIDATORS}.NumericPasswordValidator"},
    {
        "NAME": f"{_VALIDATORS}.UserAttributeSimilarityValidator",
        "OPTIONS": {"user_attributes": ["number", "name", "email"]},
    },
]


def _variable(name: str, default: str = "") -> str:
    return os.environ.get(f"PINGJIAO_{name}", "").strip() or default


CAS_URL = _variable("CAS_URL")
CAS_VERSION = _variable("CAS_VERSION", "2")
CAS_ATTRIBUTE = _variable("CAS_ATTRIBUTE")
CAS_LABEL = _variable("CAS_LABEL")

OIDC_ISSUER = _variable("OIDC_ISSUER")
OIDC_CLIENT_ID = _variable("OIDC_CLIENT_ID")
OIDC_CLIENT_SECRET = _variable("OIDC_CLIENT_SECRET")
OIDC_CLAIM = _variable("OIDC_CLAIM", "sub")  # the one claim that no provider lets its users edit
OIDC_SCOPE = _variable("OIDC_SCOPE", "openid profile email")
OIDC_LABEL = _variable("OIDC_LABEL")

if (CAS_URL and not find_spec("cas")) or (OIDC_ISSUER and not find_spec("authlib")):
    raise ImproperlyConfigured("CAS and OIDC need the sso extra: pip install 'pingjiao[sso]'")
if CAS_VERSION not in ("2", "3"):
    raise ImproperlyConfigured("PINGJIAO_CAS_VERSION must be 2 or 3.")
if OIDC_ISSUER and not (OIDC_CLIENT_ID and OIDC_CLIENT_SECRET):
    raise ImproperlyConfigured(
        "OIDC needs PINGJIAO_OIDC_CLIENT_ID and PINGJIAO_OIDC_CLIENT_SECRET as well."
    )
