"""Who could not sign in if they tried."""

from django.conf import settings
from django.contrib.auth.hashers import UNUSABLE_PASSWORD_PREFIX
from django.db.models import Q, QuerySet

from surveys.base.outbox import can_send_mail
from surveys.roster.models import Person, SignInToken
from surveys.roster.sign_in.tokens import live_tokens

NO_PASSWORD = Q(password__startswith=UNUSABLE_PASSWORD_PREFIX)


def without_way_in(people: QuerySet[Person]) -> QuerySet[Person]:
    """Those with no sign-on, no address that we can mail, no password and no unused code."""
    if settings.CAS_URL or settings.OIDC_ISSUER:
        return people.none()
    if can_send_mail():
        people = people.filter(email="")
    codes = live_tokens(SignInToken.Kind.CODE)
    return people.filter(NO_PASSWORD).exclude(pk__in=codes.values("person"))
