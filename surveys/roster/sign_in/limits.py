"""Rate limits. They are per account, because a whole campus shares one IP address."""

from dataclasses import dataclass
from datetime import timedelta

from django.db import transaction
from django.utils import timezone

from surveys.roster.models import RateCounter
from surveys.roster.sign_in.names import squeeze
from surveys.roster.sign_in.tokens import digest_of


@dataclass(frozen=True)
class RateLimit:
    """Counts by the name as typed, never by the person, so a refusal says nothing of who exists."""

    purpose: str
    tries: int
    minutes: int

    def _digest(self, name: str) -> str:
        return digest_of(f"{self.purpose}:{squeeze(name)}")

    @transaction.atomic
    def admits(self, name: str) -> bool:
        """Count a try before it is made, so that parallel tries cannot slip past the limit."""
        now = timezone.now()
        end = now + timedelta(minutes=self.minutes)
        counter, _ = RateCounter.objects.select_for_update().get_or_create(
            digest=self._digest(name), defaults={"expires_at": end}
        )
        if counter.expires_at <= now:
            counter.tries, counter.expires_at = 0, end
        if counter.tries >= self.tries:
            return False
        counter.tries += 1
        counter.save()
        return True

    def forget(self, name: str) -> None:
        RateCounter.objects.filter(pk=self._digest(name)).delete()
