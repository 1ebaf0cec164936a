"""One-time sign-in links, which also serve to reset a password."""

from datetime import timedelta
from urllib.parse import urlencode

from django.conf import settings
from django.db import transaction
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils import translation
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from surveys.base.audit import record
from surveys.base.campus import campus
from surveys.base.errors import Refused
from surveys.base.models import Mail
from surveys.base.outbox import queue_mail
from surveys.roster.models import Person, SignInToken
from surveys.roster.sign_in.limits import RateLimit
from surveys.roster.sign_in.names import people_known_as
from surveys.roster.sign_in.tokens import digest_of, issue_token, live_tokens, spend

LINK_MINUTES = 30
LINK_LIFETIME = timedelta(minutes=LINK_MINUTES)
MAIL_KEY_PREFIX = "sign-in:"
# A link outlasts this window and a new one cancels no other, so a stranger who uses up someone's
# requests has only filled their inbox with links that work.
REQUESTS = RateLimit("link", tries=3, minutes=15)


def _path(secret: str) -> str:
    return reverse("sign-in-link", args=[secret])


@transaction.atomic
def one_time_link(name: str) -> str:
    """For the command line: the path of a link for the person with this ID or address."""
    people = people_known_as(name)
    if not people:
        raise Refused(_("No active person has this ID or e-mail address."))
    if len(people) > 1:
        raise Refused(_("Several people have this e-mail address. Give the ID instead."))
    record(None, gettext_noop("Made a sign-in link on the server"), person=people[0])
    return _path(issue_token(SignInToken.Kind.LINK, people[0], LINK_LIFETIME))


@transaction.atomic
def mail_link(name: str, next_path: str = "") -> None:
    """Send a link if there is anyone to send it to. The caller is not told."""
    if not REQUESTS.admits(name):
        raise Refused(
            _("Several links were asked for already. Use one of them, or wait %(minutes)s minutes.")
            % {"minutes": REQUESTS.minutes}
        )
    queue_mail([_link_mail(person, next_path) for person in people_known_as(name) if person.email])


def _link_mail(person: Person, next_path: str) -> Mail:
    secret = issue_token(SignInToken.Kind.LINK, person, LINK_LIFETIME)
    query = f"?{urlencode({'next': next_path})}" if next_path else ""
    context = {
        "person": person,
        "campus": campus(),
        "link": settings.SITE_URL + _path(secret) + query,
        "minutes": LINK_MINUTES,
    }
    with translation.override(person.language or campus().language):
        return Mail(
            to=person.email,
            subject=_("Your link to sign in to teaching evaluation"),
            body=render_to_string("sign_in/link_mail.txt", context),
            key=MAIL_KEY_PREFIX + digest_of(secret),
            urgent=True,
        )


def find_link(secret: str) -> SignInToken | None:
    """Looking spends nothing, since mail scanners open every link before its reader does."""
    links = live_tokens(SignInToken.Kind.LINK).filter(person__is_active=True)
    return links.select_related("person").filter(pk=digest_of(secret)).first()


@transaction.atomic
def redeem_link(secret: str) -> Person | None:
    token = find_link(secret)
    if token is None or token.person is None or not spend(token):
        return None
    # Each of these says when the person signed in.
    token.person.sign_in_tokens.filter(kind=SignInToken.Kind.LINK).delete()
    REQUESTS.forget(token.person.number)
    REQUESTS.forget(token.person.email)
    return token.person
