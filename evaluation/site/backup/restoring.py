"""Loading a backup into an empty site, on either database: all of it or nothing."""

import gzip
import io
import zlib
from collections.abc import Callable, Iterator
from functools import partial
from typing import IO, Any

import orjson
from django.core.exceptions import ValidationError
from django.core.management.color import no_style
from django.db import DataError, IntegrityError, connection, models, transaction

from evaluation.site import __version__
from evaluation.site.backup import contents
from evaluation.site.backup.loading import bulk_loading
from evaluation.site.migrating import Migrations
from surveys.base.bulk import insert_rows
from surveys.base.errors import Refused
from surveys.roster.models import RateCounter, SignInToken

LONGEST_LINE = 256 * 2**20  # the largest row is an upload of 100 MB, in base 64
BATCH_BYTES = 2**20

DAMAGED = "The backup is damaged or cut short. Nothing was restored."
NOT_A_BACKUP = "This file is not a Pingjiao backup."

Tables = dict[str, contents.Table]


def restore_backup(file: IO[bytes]) -> int:
    """Load into up-to-date tables, and return the number of rows.

    An earlier release's rows go into that release's tables, and are then migrated as in an upgrade.
    """
    # The outer reader finds the lines, far more quickly than gzip's own.
    with io.BufferedReader(gzip.GzipFile(mode="rb", fileobj=file)) as unpacked:
        lines = iter(partial(unpacked.readline, LONGEST_LINE), b"")
        header, migrations = _read_header(lines), Migrations()
        if header["version"] != contents.VERSION or not migrations.include(header["schema"]):
            raise Refused(
                f"The backup was made by Pingjiao {header.get('pingjiao')}, which is later than "
                f"this one, {__version__}. Restore it with that release or a newer one."
            )
        _refuse_data(contents.tables())  # before any migration is undone
        with migrations.undone_to(header["schema"]) as release:
            return _load_all_or_nothing(lines, contents.every_table(release))


def _read_header(lines: Iterator[bytes]) -> dict[str, Any]:
    try:
        header = orjson.loads(next(lines, b""))
    except (OSError, ValueError) as error:
        raise Refused(NOT_A_BACKUP) from error
    except (EOFError, zlib.error) as error:
        raise Refused(DAMAGED) from error
    match header:
        case {"format": contents.FORMAT, "version": int(), "schema": list(names)}:
            return {**header, "schema": list(map(str, names))}
    raise Refused(NOT_A_BACKUP)


def _refuse_data(tables: Tables) -> None:
    # A server that has started has these even with no people: the first administrator's link.
    passing = [table._meta.db_table for table in (SignInToken, RateCounter)]
    if any(table._base_manager.exists() for name, table in tables.items() if name not in passing):
        raise Refused(
            "This site already holds data, so nothing was restored. "
            "Restore into a new data folder or a new database."
        )


def _load_all_or_nothing(lines: Iterator[bytes], tables: Tables) -> int:
    try:
        with transaction.atomic(), bulk_loading(tables), connection.cursor() as cursor:
            _refuse_data(tables)
            rows = _load(lines, tables)
            for statement in connection.ops.sequence_reset_sql(no_style(), list(tables.values())):
                cursor.execute(statement)
    except (DataError, IntegrityError) as error:
        cause = str(error).partition("\n")[0]
        raise Refused(f"Nothing was restored. The database refused a row: {cause}") from error
    except (EOFError, OSError, zlib.error, ValueError, TypeError, ValidationError) as error:
        raise Refused(DAMAGED) from error
    return rows


def _load(lines: Iterator[bytes], tables: Tables) -> int:
    loader, rows = None, 0
    for line in lines:
        item = orjson.loads(line)
        if isinstance(item, list) and loader:
            loader.add(item, len(line))
            rows += 1
            continue
        if loader:
            loader.flush()
        match item:
            case {"table": str(name), "columns": list(columns)} if name in tables:
                loader = _Loader(tables[name], columns)
            # Reading on makes gzip verify its checksum.
            case {"end": True, "rows": count} if count == rows and next(lines, None) is None:
                return rows
            case _:
                break
    raise Refused(DAMAGED)


class _Loader:
    """Inserts one table's rows in batches of a bounded size."""

    def __init__(self, table: contents.Table, columns: list[str]) -> None:
        self.table, self.columns = table, columns
        fields = contents.columns_of(table)
        if sorted(columns) != sorted(fields):  # migrations may list them in another order
            raise Refused(DAMAGED)
        readers = enumerate(_reader(fields[column]) for column in columns)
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
        insert_rows(self.table, self.columns, self.rows)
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
