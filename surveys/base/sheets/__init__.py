"""The one place that reads and writes spreadsheets. Needs no database and no Django settings."""

from .cells import fold, to_number
from .identifiers import distinct_identifiers
from .limits import COMMAND_LINE_LIMITS, UPLOAD_LIMITS, Limits
from .problems import Problem, Problems, ProblemsFound
from .reading import SheetNeeded, read_table, read_tables
from .table import Table
from .writing import Cell, Column, Sheet, write_workbook

__all__ = [
    "COMMAND_LINE_LIMITS",
    "UPLOAD_LIMITS",
    "Cell",
    "Column",
    "Limits",
    "Problem",
    "Problems",
    "ProblemsFound",
    "Sheet",
    "SheetNeeded",
    "Table",
    "distinct_identifiers",
    "fold",
    "read_table",
    "read_tables",
    "to_number",
    "write_workbook",
]
