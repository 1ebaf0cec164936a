"""What proves who someone is. Neither table outlives its use: see `sign_in.clearing`."""

from django.db import models

from surveys.roster.models.people import Person


class SignInToken(models.Model):
    """A link or printed code that has not been used yet. Using it deletes it."""

    class Kind(models.TextChoices):
        LINK = "link"
        CODE = "code"
        FIRST_ADMIN = "first-admin"

    digest = models.CharField(max_length=64, primary_key=True)
    kind = models.CharField(max_length=12, choices=Kind)
    person = models.ForeignKey(Person, models.CASCADE, null=True, related_name="sign_in_tokens")
    expires_at = models.DateTimeField(db_index=True)


class RateCounter(models.Model):
    """How often something was tried under one name, whether or not anyone has that name."""

    digest = models.CharField(max_length=64, primary_key=True)
    tries = models.PositiveSmallIntegerField(default=0)
    expires_at = models.DateTimeField(db_index=True)
