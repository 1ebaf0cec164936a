"""Forgetting sign-ins, whose times would say when a student rated."""

from django.contrib.sessions.models import Session
from django.db.models import Q
from django.utils import timezone

from surveys.base.models import Mail
from surveys.roster.models import RateCounter, SignInToken
from surveys.roster.sign_in.links import LINK_LIFETIME, MAIL_KEY_PREFIX


def clear_expired() -> None:
    now = timezone.now()
    link_mail = Mail.objects.filter(urgent=True, key__startswith=MAIL_KEY_PREFIX)
    for rows in (
        SignInToken.objects.filter(expires_at__lte=now),
        RateCounter.objects.filter(expires_at__lte=now),
        Session.objects.filter(expire_date__lte=now),
        link_mail.filter(Q(state=Mail.State.SENT) | Q(created_at__lte=now - LINK_LIFETIME)),
    ):
        if rows.exists():  # looking first spares SQLite's one writer
            rows.delete()
