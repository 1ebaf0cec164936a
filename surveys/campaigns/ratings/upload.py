"""A table that stays in the browser's file input and is read afresh at each step."""

import hashlib
from dataclasses import dataclass

from django.http import HttpRequest
from django.utils.translation import gettext as _

from surveys.base.errors import Refused
from surveys.base.sheets import UPLOAD_LIMITS, Problem, ProblemsFound, Table, read_tables
from surveys.indicators.ratings_file import known_headers

MOST_QUICK_CELLS = 300_000  # about a third of a second's reading


@dataclass(frozen=True, repr=False)
class Upload:
    table: Table
    sheets: list[str]
    stamp: str  # of the headers; the form sends it back as `columns`
    is_mapped: bool  # whether the posted choices are about these very columns

    @property
    def is_large(self) -> bool:
        """Too slow to send and read again after every single choice."""
        return self.table.ids.size > MOST_QUICK_CELLS


def read_upload(request: HttpRequest) -> Upload:
    file = request.FILES.get("file")
    if file is None:
        raise Refused(_("Choose the file."))
    UPLOAD_LIMITS.check_bytes(file.size or 0)
    tables = read_tables(file.read(), known_headers=known_headers())
    chosen = [table for table in tables if table.name == request.POST.get("sheet")]
    table = max(chosen or tables, key=lambda one: one.ids.size)
    stamp = hashlib.sha256(repr(table.headers).encode()).hexdigest()
    sheets = [one.name for one in tables]
    return Upload(table, sheets, stamp, request.POST.get("columns") == stamp)


def problems_of(refusal: Refused) -> list[Problem]:
    if isinstance(refusal, ProblemsFound):
        return refusal.problems.errors
    return [Problem(line) for line in str(refusal).splitlines()]
