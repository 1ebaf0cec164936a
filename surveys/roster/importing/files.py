"""From a registrar's files to listings, and the template that we offer."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from django.utils.translation import gettext as _

from models_engine.scales import is_chinese
from surveys.base.errors import Refused
from surveys.base.prose import labelled
from surveys.base.sheets import (
    UPLOAD_LIMITS,
    Column,
    Limits,
    Sheet,
    Table,
    read_tables,
    write_workbook,
)
from surveys.roster.importing.fields import KNOWN_HEADERS
from surveys.roster.importing.listing import Listing
from surveys.roster.importing.mapping import Mapping

_TEMPLATE_HEADERS = (
    ("Term", "学年学期"),
    ("Course department", "开课学院"),
    ("Course code", "课程代码"),
    ("Course name", "课程名称"),
    ("Course type", "课程类型"),
    ("Section", "教学班"),
    ("Teacher ID", "教师工号"),
    ("Teacher name", "教师姓名"),
    ("Teacher e-mail", "教师邮箱"),
    ("Student ID", "学号"),
    ("Student name", "学生姓名"),
    ("Student e-mail", "学生邮箱"),
    ("Student department", "学生学院"),
    ("Home class", "行政班"),
)


def read_sheets(files: Sequence[tuple[str, bytes]], limits: Limits = UPLOAD_LIMITS) -> list[Table]:
    """Every sheet of these (name, content) files, named so that a message can tell them apart."""
    sheets = []
    for file_name, content in files:
        try:
            tables = read_tables(content, known_headers=KNOWN_HEADERS, limits=limits)
        except Refused as refusal:
            raise Refused(labelled(file_name, refusal)) from None
        for table in tables:
            parts = [file_name * (len(files) > 1), table.name * (len(tables) > 1)]
            sheets.append(replace(table, name=" / ".join(filter(None, parts))))
    return sheets


def listings_of(tables: Iterable[Table], mappings: Iterable[Mapping]) -> list[Listing]:
    listings, unused = [], []
    for table, mapping in zip(tables, mappings, strict=True):
        if mapping:
            listings.append(Listing.from_table(table, mapping))
        else:
            unused.append(table.name)
    if listings and unused:
        listings[0].problems.add(_("These sheets were not used."), values=unused, warning=True)
    return listings


def roster_template(language: str) -> bytes:
    """An empty workbook whose cells are text, so that Excel keeps the zeros in 00123."""
    columns = [Column(pair[is_chinese(language)], "@", 20) for pair in _TEMPLATE_HEADERS]
    return write_workbook([Sheet(_("Roster"), columns, [])])
