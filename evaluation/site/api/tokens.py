"""Making, finding and revoking API tokens."""

import hashlib
import secrets
from datetime import timedelta

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from evaluation.site.models import ApiToken
from surveys.base.audit import record
from surveys.base.errors import Refused
from surveys.roster.models import Person, Role
from surveys.roster.people.guard import may_take_over, people_visible_to

# Students have none. The office can print a student's sign-in code, and with it could make a
# token that went on rating in that student's name.
TOKEN_ROLES = (Role.OFFICE, Role.ADMIN, Role.HEAD, Role.TEACHER)
MOST_TOKENS = 20
PREFIX = "pj_"  # so that a secret scanner can recognise one


def _digest(secret: str) -> str:
    """A secret of 256 random bits needs no salt, and stays good when the site's key changes."""
    return hashlib.sha256(secret.encode()).hexdigest()


@transaction.atomic
def make_token(
    person: Person, name: str, *, read_only: bool = True, days: int | None = None
) -> str:
    """Return the secret, which is not kept."""
    if not person.has_role(*TOKEN_ROLES):
        raise Refused(_("Only teachers, heads, the office and administrators can have tokens."))
    if person.api_tokens.count() >= MOST_TOKENS:
        raise Refused(
            _("You can have up to %(limit)s tokens. Revoke one first.") % {"limit": MOST_TOKENS}
        )
    secret = PREFIX + secrets.token_hex(32)
    person.api_tokens.create(
        name=name,
        digest=_digest(secret),
        read_only=read_only,
        expires_at=None if days is None else timezone.now() + timedelta(days=days),
    )
    record(person, gettext_noop("Made an API token"), name, person=person)
    return secret


def find_token(secret: str) -> ApiToken | None:
    tokens = ApiToken.objects.filter(digest=_digest(secret), person__is_active=True)
    token = tokens.select_related("person").first()
    if token is None or token.has_expired or not token.person.has_role(*TOKEN_ROLES):
        return None
    return token


def tokens_visible_to(viewer: Person) -> QuerySet[ApiToken]:
    return ApiToken.objects.filter(Q(person=viewer) | Q(person__in=people_visible_to(viewer)))


def may_revoke(actor: Person, token: ApiToken) -> bool:
    return token.person == actor or may_take_over(actor, token.person)


@transaction.atomic
def revoke_token(token: ApiToken, by: Person) -> None:
    if not may_revoke(by, token):
        raise Refused(_("Only its owner or an administrator can revoke this token."))
    token.delete()
    record(by, gettext_noop("Revoked an API token"), token.name, person=token.person)
