"""xlsx, xlsb, xls and ods.

They are parsed in a child process with a cap on its memory. The parser lays each sheet out as a
dense rectangle, so a tiny file with one far-away cell asks for gigabytes, and a failed allocation
aborts the process that made it.
"""

import io
import marshal
import re
import subprocess
import sys
import zipfile
from pathlib import Path

import numpy as np

from surveys.base.errors import Refused
from surveys.base.errors import gettext as _

from .grid import Grid, cleaned_grid
from .limits import Limits

_PARSER = Path(__file__).with_name("workbook_parser.py")
# The stream that holds an encrypted xlsx file, which the parser takes for an unknown format.
_ENCRYPTED = "EncryptedPackage".encode("utf-16-le")


def read_workbook(data: bytes, limits: Limits) -> list[Grid]:
    if data.startswith(b"PK"):
        limits.check_unpacked(_unpacked_size(data))
    bounds = (limits.workbook_memory, limits.rows, limits.columns, limits.cells)
    try:
        child = subprocess.run(
            [sys.executable, "-P", str(_PARSER), *map(str, bounds)],
            input=data,
            capture_output=True,
            timeout=limits.workbook_seconds,
            check=False,
        )
    except subprocess.TimeoutExpired:
        raise Refused(_("The workbook takes too long to read. Save it as CSV.")) from None
    if child.returncode:
        if _ENCRYPTED in data:
            raise _locked()
        if re.search(rb"(?i)memory|limit exceeded", child.stderr):
            raise _too_large()
        raise _damaged()
    outcome, content = marshal.loads(child.stdout)
    if outcome == "password":
        raise _locked()
    if outcome == "too large":
        limits.check_shape(*content)
        raise _too_large()
    return [
        cleaned_grid(name, texts, _fill(np.frombuffer(ids, np.uint32).reshape(shape), merges))
        for name, texts, ids, shape, merges in content
    ]


def _unpacked_size(data: bytes) -> int:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            return sum(member.file_size for member in archive.infolist())
    except (zipfile.BadZipFile, NotImplementedError, ValueError):
        raise _damaged() from None


def _fill(ids: np.ndarray, merges: list[tuple[tuple[int, int], tuple[int, int]]]) -> np.ndarray:
    ids = ids.copy()
    budget = ids.size  # merged ranges never overlap, so together they cannot be larger
    for (top, left), (bottom, right) in merges:
        if (merged := ids[top : bottom + 1, left : right + 1]).size:
            merged[:] = merged[0, 0]
            if (budget := budget - merged.size) < 0:
                raise _damaged()
    return ids


def _locked() -> Refused:
    return Refused(_("The workbook has a password. Save a copy without one."))


def _too_large() -> Refused:
    return Refused(
        _(
            "The workbook covers too many cells to read. Delete any stray cell far below or to "
            "the right of the table, or save it as CSV."
        )
    )


def _damaged() -> Refused:
    return Refused(
        _("The file is damaged, far too large, or not a spreadsheet. Save it as .xlsx or CSV.")
    )
