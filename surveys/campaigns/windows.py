"""When ballots are taken. A deadline of 23:59 lasts until midnight."""

from datetime import datetime, timedelta

from django.db.models import Q
from django.utils import timezone

LAST_MINUTE = timedelta(minutes=1)


def is_over(closes_at: datetime) -> bool:
    return timezone.now() >= closes_at + LAST_MINUTE


def is_within(opens_at: datetime, closes_at: datetime) -> bool:
    return opens_at <= timezone.now() and not is_over(closes_at)


def taking_ballots() -> Q:
    """A filter for boxes that take ballots now."""
    now = timezone.now()
    return Q(sealed=False, opens_at__lte=now, closes_at__gt=now - LAST_MINUTE)
