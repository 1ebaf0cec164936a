"""Secrets that work once."""

import secrets
from datetime import timedelta

from django.db.models import QuerySet
from django.utils import timezone
from django.utils.crypto import salted_hmac

from surveys.roster.models import Person, SignInToken


def digest_of(text: str) -> str:
    """Keyed with the site's secret, so that a copy of the database cannot be guessed against."""
    return salted_hmac("pingjiao.sign-in", text, algorithm="sha256").hexdigest()


def issue_token(kind: SignInToken.Kind, person: Person | None, lifetime: timedelta) -> str:
    # Hexadecimal, because mail programs cut a link short at a last "-" or "_".
    secret = secrets.token_hex(20)
    SignInToken.objects.create(
        digest=digest_of(secret), kind=kind, person=person, expires_at=timezone.now() + lifetime
    )
    return secret


def live_tokens(kind: SignInToken.Kind) -> QuerySet[SignInToken]:
    return SignInToken.objects.filter(kind=kind, expires_at__gt=timezone.now())


def spend(token: SignInToken) -> bool:
    """Of several requests that bring one token, only the one that deletes it wins."""
    deleted, _ = SignInToken.objects.filter(pk=token.pk).delete()
    return bool(deleted)
