"""Writing a backup of a live site."""

import base64
import gzip
from collections.abc import Iterator
from itertools import islice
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
    count = 0
    with gzip.GzipFile("", "wb", compresslevel=2, fileobj=file) as packed, snapshot():
        header = {
            "format": contents.FORMAT,
            "version": contents.VERSION,
            "pingjiao": __version__,
            "made_at": timezone.now(),
            "schema": applied_schema(),
        }
        packed.write(_lines([header]))
        for name, table in contents.tables().items():
            packed.write(_lines([{"table": name, "columns": list(contents.columns_of(table))}]))
            for rows in _batches(table):
                packed.write(_lines(rows))
                count += len(rows)
        packed.write(_lines([{"end": True, "rows": count}]))
    return count


def _lines(items: list[Any]) -> bytearray:
    # Not a join: each piece holds a buffer of kilobytes, and keeping them all takes thrice as long.
    lines = bytearray()
    for item in items:
        lines += orjson.dumps(item, _as_text, orjson.OPT_APPEND_NEWLINE)
    return lines


def _batches(table: contents.Table) -> Iterator[list[Any]]:
    # JSON stays text, which is quicker, and keeps JSON's null apart from SQL's.
    values = [
        Cast(column, models.TextField()) if isinstance(field, models.JSONField) else column
        for column, field in contents.columns_of(table).items()
    ]
    size = _rows_at_once(table)
    rows = contents.rows_of(table).values_list(*values).iterator(size)
    while batch := list(islice(rows, size)):
        yield batch


def _rows_at_once(table: contents.Table) -> int:
    if table is StoredFile:
        return 1
    fields = contents.columns_of(table).values()
    return 50 if any(isinstance(f, models.JSONField | models.BinaryField) for f in fields) else 5000


def _as_text(value: Any) -> str:
    return base64.b64encode(value).decode() if isinstance(value, bytes | memoryview) else str(value)
