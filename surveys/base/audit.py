"""The audit trail. Students' answers, and the fact that a student answered, never go here."""

from typing import Any

from surveys.base.models import AuditEvent


def record(
    actor: Any, action: str, subject: str = "", *, person: Any = None, reason: str = ""
) -> None:
    """Note an action. Mark `action` with `gettext_noop`: it is translated when shown."""
    AuditEvent.objects.create(
        actor=actor, action=action, subject=subject, person=person, reason=reason
    )
