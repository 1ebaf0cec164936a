"""Writing a backup of a live site."""

import base64
import gzip
from collections.abc import Iterator
from typing import IO, Any

import orjson
from django.db import models
from django.db.models.functions import Cast
from django.utils import timezone

from evaluation.site import __version__
from evaluation.site.backup import contents
from evaluation.site.migrating import applied_schema
from evaluation.site.snapshot import snapshot
from surveys.base.models import StoredFile


def write_backup(file: IO[bytes]) -> int:
    """Returns the number of rows."""
    rows = 0
    with gzip.GzipFile("", "wb", compresslevel=3, fileobj=file) as packed, snapshot():
        pending = bytearray()
        for line in _lines():
            rows += isinstance(line, tuple)
            pending += orjson.dumps(line, default=_as_text, option=orjson.OPT_APPEND_NEWLINE)
            if len(pending) > 2**20:
                packed.write(pending)
                pending.clear()
        packed.write(pending + orjson.dumps({"end": True, "rows": rows}) + b"\n")
    return rows


def _lines() -> Iterator[dict[str, Any] | tuple[Any, ...]]:
    yield {
        "format": contents.FORMAT,
        "version": contents.VERSION,
        "pingjiao": __version__,
        "made_at": timezone.now(),
        "schema": applied_schema(),
    }
    for name, table in contents.tables().items():
        columns = contents.columns_of(table)
        yield {"table": name, "columns": list(columns)}
        # JSON stays text, which is quicker, and keeps JSON's null apart from SQL's.
        values = [
            Cast(column, models.TextField()) if isinstance(field, models.JSONField) else column
            for column, field in columns.items()
        ]
        yield from contents.rows_of(table).values_list(*values).iterator(_rows_at_once(table))


def _rows_at_once(table: contents.Table) -> int:
    if table is StoredFile:
        return 1
    fields = contents.columns_of(table).values()
    return 50 if any(isinstance(f, models.JSONField | models.BinaryField) for f in fields) else 5000


def _as_text(value: Any) -> str:
    return base64.b64encode(value).decode() if isinstance(value, bytes | memoryview) else str(value)
