"""Names in the order that readers expect: Chinese by pinyin, others ignoring case and accents."""

from functools import cache
from typing import Any

from anyascii import anyascii
from django.db import connections
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.backends.signals import connection_created
from django.db.models import Func
from django.db.models.sql.compiler import SQLCompiler
from django.dispatch import receiver

# ICU or anyascii gives these a reading that they hardly have in a name: 曾 is Zeng, not Ceng.
_MISREAD, _SOUND_ALIKE = "曾翟仇查朴缪地长", "增宅求渣瓢妙弟肠"
_AS_IN_NAMES = dict(zip(_MISREAD, _SOUND_ALIKE, strict=True))


def alphabetical(name: str) -> str:
    """A key for sorting in Python."""
    return name.lower() if name.isascii() else "".join(map(_spelling, name))


@cache
def _spelling(character: str) -> str:
    letters = anyascii(_AS_IN_NAMES.get(character, character)).lower()
    # As in ICU: Chinese comes between digits and letters, Li before Lin, and every 李 together.
    return f"@{letters} {character}" if "\u3400" <= character <= "\u9fff" else letters


class Alphabetical(Func):
    """A key for `order_by`. A PostgreSQL without ICU keeps its own order."""

    arity = 1
    template = "%(expressions)s"

    def as_sqlite(self, compiler: SQLCompiler, connection: BaseDatabaseWrapper, **_: Any) -> Any:
        return self.as_sql(compiler, connection, template="alphabetical(%(expressions)s)")

    def as_postgresql(self, compiler: SQLCompiler, connection: BaseDatabaseWrapper) -> Any:
        pinyin = f"translate(%(expressions)s, '{_MISREAD}', '{_SOUND_ALIKE}') COLLATE \"zh-x-icu\""
        template = pinyin if _has_pinyin(connection.alias) else None
        return self.as_sql(compiler, connection, template=template)


@cache
def _has_pinyin(alias: str) -> bool:
    """`initdb` makes the collation only if PostgreSQL was built with ICU."""
    connection = connections[alias]
    connection.ensure_connection()
    # The driver's own cursor, so that a page's count of queries is the same the first time.
    with connection.wrap_database_errors, connection.connection.cursor() as cursor:
        cursor.execute(
            "SELECT 1 FROM pg_collation"
            " WHERE collname = 'zh-x-icu' AND getdatabaseencoding() = 'UTF8'"
        )
        return cursor.fetchone() is not None


@receiver(connection_created)
def _teach_sqlite(connection: BaseDatabaseWrapper, **_: Any) -> None:
    if connection.vendor == "sqlite":
        connection.connection.create_function(
            "alphabetical", 1, lambda name: name and alphabetical(name), deterministic=True
        )
