import numpy as np
import pytest

from models_engine.scales import FIVE_GRADE, FOUR_LEVEL, MEASURED
from surveys.base.errors import Refused
from surveys.base.sheets import read_table
from surveys.indicators.ratings_file import (
    Mapping,
    guess_items,
    guess_scale,
    read_measures,
    select_column,
    select_columns,
)


def column_of(*cells):
    return read_table(
        "".join(f"x\t{cell}\n" for cell in ("Q1", *cells)).replace("x", "Name", 1).encode()
    )


def measures(scale, *cells):
    return read_measures(column_of(*cells), Mapping(("Q1",)), scale)[:, 0].tolist()


def test_columns_are_chosen_by_name_or_glob_in_any_case():
    table = read_table(b'Q1,q2,quarter,"Fair, kind",Pace [Labs],Pace [Talks]\n1,1,1,1,1,1\n')
    assert select_columns(table, "Q*") == ["Q1", "q2"]
    assert select_columns(table, "Q[2-5]") == ["q2"]
    assert select_columns(table, " QUARTER ,fair, kind，Q1,") == ["quarter", "Fair, kind", "Q1"]
    assert select_columns(table, "pace [*") == ["Pace [Labs]", "Pace [Talks]"]
    with pytest.raises(Refused, match=r"no column “quater”\. Did you mean “quarter”"):
        select_columns(table, "quater")
    with pytest.raises(Refused, match="must be one column"):
        select_column(table, "Pace*")


@pytest.mark.parametrize("wanted", ["Q1", "Q*"])
def test_a_repeated_header_is_not_chosen_blindly(wanted):
    with pytest.raises(Refused, match="more than one column called “Q1”"):
        select_columns(read_table(b"Q1,Q2,Q1\n1,2,3\n"), wanted)


def test_ids_and_background_columns_are_not_guessed_to_be_items():
    table = read_table(b"Student ID,attendance,Q1,Q2,Comment\n1,3,4,Good,Nice\n2,1,5,4,\n")
    assert guess_items(table) == ["Q1", "Q2"]


@pytest.mark.parametrize(
    ("cells", "per_subject", "name"),
    [
        ([1, 3, 5], False, "five-grade"),
        ([5, 4] * 30 + [7], False, "five-grade"),
        ([90, 75, 60], False, "four-level"),
        ([90, 88, 61], False, "percent"),
        (["优", "良", "一般"], False, "four-level"),
        (["优", "良", "中"], False, "five-grade"),
        (["同意", "一般"], False, "agreement"),
        (["4,25", "3,9"], True, "five-grade"),
        ([0.3, 120, 88], True, "measured"),
    ],
)
def test_the_scale_is_guessed_where_the_answers_leave_no_doubt(cells, per_subject, name):
    assert guess_scale(column_of(*cells), ["Q1"], per_subject=per_subject).name == name


@pytest.mark.parametrize(
    "cells", [[1, 2, 4], ["Excellent", "Good"], [*range(1, 11)], ["yes", "no"]]
)
def test_a_doubtful_scale_is_not_guessed(cells):
    with pytest.raises(Refused, match="The answers"):
        guess_scale(column_of(*cells), ["Q1"])


def test_class_means_may_fall_between_options():
    assert measures(FIVE_GRADE, "4,25", "3.125", "良好") == [4.25, 3.125, 4]
    assert measures(FOUR_LEVEL, "82.5", "3.5") == [82.5, 82.5]
    with pytest.raises(Refused, match=r"Row 3, column “Q1” \(“5.2”\): .* from 1 to 5"):
        measures(FIVE_GRADE, "4", "5.2")


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["1.234", "-2", "n/a"], [1.234, -2, np.nan]),
        (["1,234", "0,5"], [1.234, 0.5]),
        (["1,234", "0.5", "1,234,567.5"], [1234, 0.5, 1234567.5]),
        (["1.234", "2.345,5", "1 234,5"], [1234, 2345.5, 1234.5]),
        (["85%", "90 %"], [85, 90]),
    ],
)
def test_measured_numbers_are_read_in_the_tables_own_notation(cells, values):
    np.testing.assert_array_equal(measures(MEASURED, *cells), values)


@pytest.mark.parametrize(
    ("cells", "cause"),
    [
        (["7", "1,234"], "decimals or thousands"),
        (["85%", "0.9"], "percent"),
        (["1", "inf"], "not a number"),
    ],
)
def test_doubtful_numbers_are_refused(cells, cause):
    with pytest.raises(Refused, match=f"Row 3, column “Q1”.*{cause}"):
        measures(MEASURED, *cells)
