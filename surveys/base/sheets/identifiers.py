"""Columns of IDs, which spreadsheets like to mistake for numbers."""

import re

import numpy as np

from surveys.base.errors import gettext as _

from .grid import Ids
from .problems import Problems
from .table import Table

_DISGUISED = re.compile(r"'(\d+)|(\d+)[.,]0")
_ROUNDED = re.compile(r"\d([.,]\d+E\+?|E\+)\d+", re.IGNORECASE)


def distinct_identifiers(
    table: Table, column: str | int, problems: Problems, *, sheet: str = ""
) -> tuple[list[str], Ids]:
    """As `Table.distinct`, with `2023010001.0` read as `2023010001`; the texts may then repeat.

    An ID that has lost digits, such as `2.02301E+11`, is added to `problems`.
    """
    texts, codes = table.distinct(column)
    rounded = [i for i, text in enumerate(texts) if _ROUNDED.fullmatch(text)]
    if rounded:
        problems.add(
            _(
                "A spreadsheet has rounded this ID and lost its last digits. "
                "Export the file again with the column formatted as text."
            ),
            table.row_numbers[np.isin(codes, rounded)],
            column=column if isinstance(column, str) else table.headers[column],
            values=[texts[i] for i in rounded],
            sheet=sheet,
        )
    return [m[1] or m[2] if (m := _DISGUISED.fullmatch(t)) else t for t in texts], codes
