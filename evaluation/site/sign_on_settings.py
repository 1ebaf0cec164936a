"""Settings for passwords and for the campus's single sign-on."""

EXTRA_APPS: list[str] = []
EXTRA_MIDDLEWARE: list[str] = []

PASSWORD_HASHERS = ["django.contrib.auth.hashers.Argon2PasswordHasher"]
