import uuid
from datetime import datetime, timedelta

from django.conf import settings
from django.db import models
from django.utils import timezone


def in_one_day() -> datetime:
    return timezone.now() + timedelta(days=1)


class StoredFile(models.Model):
    """An upload or export, kept in the database so that every machine can reach it."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, null=True, related_name="+")
    name = models.CharField(max_length=255)
    content = models.BinaryField()
    expires_at = models.DateTimeField(default=in_one_day, db_index=True)


class ColumnMemory(models.Model):
    """How the office last mapped a file with these headers."""

    purpose = models.CharField(max_length=20)
    headers_digest = models.CharField(max_length=64)
    mapping = models.JSONField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["purpose", "headers_digest"], name="one_mapping")
        ]
