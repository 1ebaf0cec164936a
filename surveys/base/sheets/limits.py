"""How much a file may hold."""

from dataclasses import dataclass

from surveys.base.errors import Refused
from surveys.base.errors import gettext as _
from surveys.base.prose import paragraph

MEGABYTE = 1 << 20


@dataclass(frozen=True)
class Limits:
    file_bytes: int
    unpacked_bytes: int
    rows: int
    columns: int
    cells: int  # rows × columns, over all sheets
    workbook_memory: int  # for the process that parses a workbook
    workbook_seconds: int

    def check_bytes(self, size: int) -> None:
        if size > self.file_bytes:
            raise Refused(
                _("The file is larger than the limit of %(limit)s MB.")
                % {"limit": self.file_bytes // MEGABYTE}
            )

    def check_unpacked(self, size: int) -> None:
        if size > self.unpacked_bytes:
            raise Refused(
                _("The file unpacks to more than the limit of %(limit)s MB. Save it as CSV.")
                % {"limit": self.unpacked_bytes // MEGABYTE}
            )

    def check_shape(self, rows: int, columns: int, cells_elsewhere: int = 0) -> None:
        if rows > self.rows:
            limit, message = self.rows, _("The file has more than the limit of %(limit)s rows.")
        elif columns > self.columns:
            limit = self.columns
            message = _("The file has more than the limit of %(limit)s columns.")
        elif rows * columns + cells_elsewhere > self.cells:
            limit, message = self.cells, _("The file has more than the limit of %(limit)s cells.")
        else:
            return
        advice = _("Look for a stray cell far below or to the right of the table.")
        raise Refused(paragraph([message % {"limit": f"{limit:,}"}, advice]))


UPLOAD_LIMITS = Limits(
    file_bytes=100 * MEGABYTE,
    unpacked_bytes=600 * MEGABYTE,
    rows=1_000_000,
    columns=500,
    cells=20_000_000,
    workbook_memory=1536 * MEGABYTE,
    workbook_seconds=120,
)
COMMAND_LINE_LIMITS = Limits(
    file_bytes=1024 * MEGABYTE,
    unpacked_bytes=2048 * MEGABYTE,
    rows=5_000_000,
    columns=1_000,
    cells=200_000_000,
    workbook_memory=3072 * MEGABYTE,
    workbook_seconds=600,
)
