"""Django's session engine and authentication backend, with their two queries written out.

Every request makes both, and building them with the ORM was a third of a rating page's time.
"""

from typing import Any

from django.contrib.auth.backends import BaseBackend
from django.contrib.sessions.backends import db
from django.db import connection
from django.utils import timezone

from surveys.roster.models import Person


class SessionStore(db.SessionStore):
    def load(self) -> dict[str, Any]:
        with connection.cursor() as cursor:
            cursor.execute(
                "SELECT session_data FROM django_session"
                " WHERE session_key = %s AND expire_date > %s",
                [
                    (self.session_key or "").replace("\0", ""),
                    connection.ops.adapt_datetimefield_value(timezone.now()),
                ],
            )
            row = cursor.fetchone()
        if row is None:
            self._session_key = None  # so that a visitor can never choose their own key
            return {}
        return self.decode(row[0])


class PersonBackend(BaseBackend):
    def get_user(self, user_id: int) -> Person | None:
        columns = [field.attname for field in Person._meta.concrete_fields]
        with connection.cursor() as cursor:
            cursor.execute(
                f"SELECT {', '.join(columns)} FROM roster_person WHERE id = %s AND is_active",
                [user_id],
            )
            row = cursor.fetchone()
        return Person.from_db(connection.alias, columns, row) if row else None
