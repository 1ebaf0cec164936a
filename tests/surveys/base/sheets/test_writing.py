import io
from datetime import UTC, datetime

import numpy as np
import openpyxl
import pytest
from django.utils.functional import lazystr

from surveys.base.sheets import (
    Column,
    Problem,
    Problems,
    ProblemsFound,
    Sheet,
    write_workbook,
)

HOSTILE = [
    "=1+1",
    "@SUM(A1)",
    "<script>",
    '#read("x")',
    "two\nlines",
    "00123",
    "<r>a&b</r>",
    "{=A1}",
    "http://example.org",
]


def opened(*sheets):
    return openpyxl.load_workbook(io.BytesIO(write_workbook(sheets)))


def test_f10_text_stays_text_in_a_workbook():
    page = opened(Sheet("Names", HOSTILE, [HOSTILE])).active
    for row in page.iter_rows():
        assert [(c.value, c.data_type, c.hyperlink) for c in row] == [
            (t, "s", None) for t in HOSTILE
        ]


def test_numbers_dates_and_gaps_keep_their_types():
    noon = datetime(2026, 9, 1, 12, tzinfo=UTC)
    row = [np.float32(3.5), np.int64(7), float("nan"), None, True, noon, lazystr("Good")]
    page = opened(Sheet("S", [Column("Score", "0.00"), *"bcdefg"], iter([row]), 1)).active
    assert [c.value for c in page[2]] == [
        3.5,
        7,
        None,
        None,
        True,
        noon.replace(tzinfo=None),
        "Good",
    ]
    assert (page["A2"].number_format, page.freeze_panes) == ("0.00", "B2")


def test_sheet_names_are_made_legal_and_distinct():
    names = ["a/b:[c]", "A B  C", "x" * 40, "x" * 41, "''", "History"]
    assert opened(*(Sheet(name, ["a"], []) for name in names)).sheetnames == [
        "a b  c",
        "A B  C (2)",
        "x" * 31,
        "x" * 27 + " (2)",
        "Sheet",
        "History (2)",
    ]


def test_problems_of_one_kind_become_one_line():
    problems = Problems()
    problems.add("Repeated.", 1, warning=True)
    problems.refuse_if_any()
    for row in range(2, 1002):
        problems.add("No such teacher.", row, column="ID", values="T9")
    with pytest.raises(ProblemsFound) as caught:
        problems.refuse_if_any()
    assert str(caught.value) == (
        "Rows 2, 3, 4, 5, 6, 7, 8, 9 and 992 more, column “ID” (“T9”): No such teacher."
    )
    assert [Problem(**entry) for entry in problems.to_data()] == list(problems)
