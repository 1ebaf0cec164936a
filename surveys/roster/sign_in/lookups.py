"""Django's session engine and authentication backend, with their two queries written out.

Every request makes both, and building them with the ORM was a third of a rating page's time.
"""

from typing import Any

from django.contrib.auth.backends import BaseBackend
from django.contrib.sessions.backends import db
from django.db import DEFAULT_DB_ALIAS, connection
from django.utils import timezone

from surveys.base.prepared import run_prepared
from surveys.roster.models import Person

_COLUMNS = [field.attname for field in Person._meta.concrete_fields]


class SessionStore(db.SessionStore):
    def load(self) -> dict[str, Any]:
        rows = run_prepared(
            "SELECT session_data FROM django_session WHERE session_key = %s AND expire_date > %s",
            [
                (self.session_key or "").replace("\0", ""),
                connection.ops.adapt_datetimefield_value(timezone.now()),
            ],
        )
        if not rows:
            self._session_key = None  # so that a visitor can never choose their own key
            return {}
        return self.decode(rows[0][0])


class PersonBackend(BaseBackend):
    def get_user(self, user_id: int) -> Person | None:
        sql = f"SELECT {', '.join(_COLUMNS)} FROM roster_person WHERE id = %s AND is_active"
        rows = run_prepared(sql, [user_id])
        return Person.from_db(DEFAULT_DB_ALIAS, _COLUMNS, rows[0]) if rows else None
