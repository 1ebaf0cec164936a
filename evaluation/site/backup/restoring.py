"""Loading a backup into an empty site, on either database: all of it or nothing."""

import gzip
import zlib
from collections.abc import Callable, Iterator
from typing import IO, Any

import orjson
from django.core.exceptions import ValidationError
from django.core.management.color import no_style
from django.db import DataError, IntegrityError, connection, models, transaction

from evaluation.site.backup import contents
from surveys.base.bulk import insert_rows
from surveys.base.errors import Refused

LONGEST_LINE = 256 * 2**20  # the largest row is an upload of 100 MB, in base 64
BATCH_BYTES = 2**20

DAMAGED = "The backup is damaged or cut short. Nothing was restored."
NOT_A_BACKUP = "This file is not a Pingjiao backup."


def restore_backup(file: IO[bytes]) -> int:
    """Returns the number of rows."""
    with gzip.GzipFile(mode="rb", fileobj=file) as packed:
        lines = iter(lambda: packed.readline(LONGEST_LINE), b"")
        header = _read_header(lines)
        try:
            with transaction.atomic():
                _claim_empty_site()
                rows = _load(lines, header)
                _continue_numbering()
        except (DataError, IntegrityError) as error:
            cause = str(error).partition("\n")[0]
            raise Refused(f"Nothing was restored. The database refused a row: {cause}") from error
        except (EOFError, OSError, zlib.error, ValueError, TypeError, ValidationError) as error:
            raise Refused(DAMAGED) from error
    return rows


def _read_header(lines: Iterator[bytes]) -> dict[str, Any]:
    try:
        header = orjson.loads(next(lines, b""))
    except (OSError, ValueError) as error:
        raise Refused(NOT_A_BACKUP) from error
    except (EOFError, zlib.error) as error:
        raise Refused(DAMAGED) from error
    if not isinstance(header, dict) or header.get("format") != contents.FORMAT:
        raise Refused(NOT_A_BACKUP)
    if (header.get("version"), header.get("schema")) != (contents.VERSION, contents.schema()):
        raise _other_release(header)
    return header


def _other_release(header: dict[str, Any]) -> Refused:
    return Refused(
        f"The backup was made by Pingjiao {header.get('pingjiao')}, whose tables differ from this "
        "one's. Restore it with that release, then upgrade."
    )


def _claim_empty_site() -> None:
    tables = contents.tables()
    if connection.vendor == "postgresql":  # on SQLite this transaction is the only writer
        with connection.cursor() as cursor:
            names = ", ".join(map(connection.ops.quote_name, tables))
            cursor.execute(f"LOCK TABLE {names} IN EXCLUSIVE MODE")
    if any(contents.rows_of(table).exists() for table in tables.values()):
        raise Refused(
            "This site already holds data, so nothing was restored. "
            "Restore into a new data folder or a new database."
        )


def _load(lines: Iterator[bytes], header: dict[str, Any]) -> int:
    remaining = contents.tables()
    loader, rows = None, 0
    for line in lines:
        item = orjson.loads(line)
        if isinstance(item, list) and loader:
            loader.add(item, len(line))
            rows += 1
            continue
        if loader:
            loader.flush()
        if item == {"end": True, "rows": rows} and not remaining:
            if next(lines, None) is None:  # reading on makes gzip verify its checksum
                return rows
            break
        if not isinstance(item, dict) or "table" not in item:
            break
        table = remaining.pop(item["table"], None)
        if table is None or item.get("columns") != list(contents.columns_of(table)):
            raise _other_release(header)
        loader = _Loader(table)
    raise Refused(DAMAGED)


class _Loader:
    """Inserts one table's rows in batches of a bounded size."""

    def __init__(self, table: contents.Table) -> None:
        self.table, self.columns = table, contents.columns_of(table)
        readers = enumerate(map(_reader, self.columns.values()))
        self.readers = [(at, read) for at, read in readers if read]
        self.rows: list[list[Any]] = []
        self.size = 0

    def add(self, row: list[Any], size: int) -> None:
        if len(row) != len(self.columns):
            raise Refused(DAMAGED)
        for at, read in self.readers:
            row[at] = read(row[at])
        self.rows.append(row)
        self.size += size
        if self.size > BATCH_BYTES:
            self.flush()

    def flush(self) -> None:
        with connection.wrap_database_errors:
            insert_rows(self.table, list(self.columns), self.rows)
        self.rows, self.size = [], 0


_AS_WRITTEN = (
    models.IntegerField,
    models.FloatField,
    models.BooleanField,
    models.CharField,
    models.TextField,
    models.JSONField,
)


def _reader(field: "models.Field[Any, Any]") -> Callable[[Any], Any] | None:
    """How a value that was written as text, such as a time, becomes what the database takes."""
    if isinstance(field, models.ForeignKey):
        field = field.target_field
    if isinstance(field, _AS_WRITTEN):
        return None
    if isinstance(field, models.BinaryField):
        return field.to_python
    return lambda value: field.get_db_prep_save(field.to_python(value), connection)


def _continue_numbering() -> None:
    tables = contents.tables()
    with connection.cursor() as cursor:
        for statement in connection.ops.sequence_reset_sql(no_style(), list(tables.values())):
            cursor.execute(statement)
        if connection.vendor == "postgresql":  # or the first pages are planned for empty tables
            cursor.execute(f"ANALYZE {', '.join(map(connection.ops.quote_name, tables))}")
