import csv
import io
import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from models_engine.scales import (
    AGREEMENT,
    FIVE_GRADE,
    FOUR_LEVEL,
    MISSING,
    PERCENT,
    SCALES,
    Option,
    Scale,
    Wording,
)
from surveys.base.errors import Refused
from surveys.base.sheets import Sheet, read_table, write_workbook
from surveys.indicators.ratings_file import (
    Ballots,
    DirectionNeeded,
    Mapping,
    answer_key,
    describe_items,
    guess_mapping,
    read_ballots,
)

MAPPING = Mapping(("Q1", "Q2"), teacher="Teacher", section="Section")
HEADER = ["Teacher", "Section", "Q1", "Q2"]


def table_of(*rows):
    output = io.StringIO()
    csv.writer(output).writerows(rows)
    return read_table(output.getvalue().encode())


def codes_of(scale, *answers, **choices):
    table = table_of(["Teacher", "Q1"], *(["T", answer] for answer in answers))
    codes = {a.text: a.code for a in answer_key(table, ["Q1"], scale, **choices).answers}
    return [codes[text] for text in table.column("Q1")]


@pytest.mark.parametrize(
    "answer",
    [
        "4",
        "4.0",
        "4,0",
        "４",
        "90",
        "90分",
        "优秀",
        "優秀",
        "优",
        "優",
        "优 秀",
        "excellent ",
        "EXCELLENT",
        "4 - Excellent",
        "(4) Excellent",
        "优秀（90分）",
        "A. 优秀",
        "A、优秀",
        "Excellent (4)",
    ],
)
def test_f6_codes_points_and_labels_are_the_same_answer(answer):
    assert codes_of(FOUR_LEVEL, answer, "45") == [3, 0]


def test_f6_negated_labels_are_not_taken_for_their_stems():
    labels = ["非常不同意", "不同意", "Neither agree nor disagree", "4 - Agree", "strongly-agree"]
    assert codes_of(AGREEMENT, *labels) == [0, 1, 2, 3, 4]
    assert codes_of(FIVE_GRADE, "不及格", "及格", "中", "良") == [0, 1, 2, 3]


def test_a_longer_scale_is_not_folded_into_a_shorter_one():
    assert codes_of(AGREEMENT, "Somewhat agree") == [3]
    assert codes_of(AGREEMENT, "Somewhat agree", "Agree") == [None, 3]


def test_not_applicable_is_no_answer_and_never_zero():
    marks = ["", "N/A", "(跳过)", "不適用", "-", "Not applicable"]
    assert codes_of(PERCENT, *marks, "0") == [MISSING] * 6 + [0]


def test_f7_numbers_can_be_reversed_and_labels_cannot():
    assert codes_of(FIVE_GRADE, "1", "4", "优秀") == [0, 3, 4]
    assert codes_of(FIVE_GRADE, "1", "4", "优秀", one_is_best=True) == [4, 1, 4]
    assert codes_of(FOUR_LEVEL, "1", "45", one_is_best=True) == [3, 0]


def test_f7_a_labelled_end_shows_which_way_bare_numbers_run():
    assert codes_of(AGREEMENT, "1 - Strongly agree", "2", "4") == [4, 3, 1]


def test_numbers_decide_where_the_labels_are_from_another_list():
    assert codes_of(FIVE_GRADE, "5 - Excellent", "4 - Very good", "3 - Good") == [4, 3, 2]
    assert codes_of(FIVE_GRADE, "about 4", "Week 3") == [None, None]
    table = table_of(["Teacher", "Q1"], ["T", "1 - Always"], ["T", "5 - Never"])
    assert answer_key(table, ["Q1"], FIVE_GRADE).needs_direction


def test_an_offices_own_scale_is_read_by_its_own_points_and_labels():
    words = ["Never", "Sometimes", "Always"]
    scale = Scale.graded_at_midpoints(
        "own", tuple(Option(i, Wording(w)) for i, w in enumerate(words))
    )
    assert codes_of(scale, "never", "1", "2", "3", "Often") == [0, 1, 2, None, None]
    assert codes_of(scale, "OFTEN", "9", overrides={"Often": 2, "9": MISSING}) == [2, MISSING]


def test_f8_off_scale_answers_are_refused_with_row_column_and_cause():
    table = table_of(["Ratings"], HEADER, ["T", "S", 5, 4], ["T", "S", 3.5, 7], ["", "S", 1, 1])
    with pytest.raises(Refused) as caught:
        read_ballots(table, MAPPING, FIVE_GRADE)
    lines = str(caught.value).splitlines()
    assert lines[0].startswith("Row 4, column “Q1” (“3.5”): This is not on the scale")
    assert lines[1].startswith("Row 4, column “Q2” (“7”): This is not on the scale")
    assert lines[2].startswith("Row 5, column “Teacher”: The cell is empty")


def test_subjects_are_in_natural_order_whatever_the_case_and_spacing():
    names = ["T10", "t2", "T2", "T2", "Li  Wei", "Li Wei", "7.0", "7"]
    table = table_of(HEADER, *([name, "S", 5, 4] for name in names))
    ballots = read_ballots(table, MAPPING, FIVE_GRADE)
    assert [key[0] for key in ballots.keys] == ["7", "Li Wei", "T2", "T10"]
    assert np.bincount(ballots.subject).tolist() == [2, 2, 3, 1]


ballot_rows = st.lists(
    st.tuples(
        st.sampled_from(["T1", "T2"]), st.sampled_from("AB"), st.integers(1, 4), st.integers(1, 4)
    ),
    min_size=1,
    max_size=12,
)


@given(ballot_rows, st.randoms())
def test_f9_the_fingerprint_ignores_order_and_spelling_but_no_ballot(rows, random):
    plain = read_ballots(table_of(HEADER, *rows), MAPPING, FOUR_LEVEL)
    labels = [option.label.zh for option in FOUR_LEVEL.options]
    shuffled = [
        (labels[b - 1], t.lower(), s, labels[a - 1])
        for t, s, a, b in random.sample(rows, len(rows))
    ]
    table = table_of(["Q2", "Teacher", "Section", "Q1"], *shuffled)
    assert (
        read_ballots(table, guess_mapping(table), FOUR_LEVEL).fingerprint() == plain.fingerprint()
    )
    assert len(plain.answers) == len(rows)
    longer = read_ballots(table_of(HEADER, *rows, rows[0]), MAPPING, FOUR_LEVEL)
    assert longer.fingerprint() != plain.fingerprint()


def test_f9_the_fingerprint_is_the_same_for_a_workbook():
    rows = [["T1", "A", 4, 3], ["T1", "A", 4, None]]
    tables = [table_of(HEADER, *rows), read_table(write_workbook([Sheet("S", HEADER, rows)]))]
    assert len({read_ballots(table, MAPPING, FOUR_LEVEL).fingerprint() for table in tables}) == 1


WENJUANXING = [
    [
        "序号",
        "提交答卷时间",
        "所用时间",
        "来源",
        "来源详情",
        "来自IP",
        "1、姓名",
        "2、任课教师",
        "3、教学班",
        "4、教学过程—讲解清楚",
        "4、教学过程—方法得当",
        "5、总体评价",
        "6、意见和建议",
    ],
    [
        1,
        "2026/6/1 9:00:01",
        "35秒",
        "微信",
        "N/A",
        "192.0.2.7",
        "学生甲",
        "张伟",
        "数学1班",
        2,
        1,
        1,
        "讲得好",
    ],
    [
        2,
        "2026/6/1 9:00:09",
        "41秒",
        "微信",
        "N/A",
        "192.0.2.8",
        "学生乙",
        "张伟",
        "数学1班",
        1,
        -3,
        5,
        "(空)",
    ],
    [
        3,
        "2026/6/1 9:00:11",
        "20秒",
        "微信",
        "N/A",
        "192.0.2.9",
        "学生丙",
        "张伟",
        "数学1班",
        5,
        2,
        2,
        "=1+1",
    ],
]


def test_f7_wenjuanxing_numbers_need_a_direction():
    table = table_of(*WENJUANXING)
    with pytest.raises(DirectionNeeded):
        read_ballots(table, guess_mapping(table), FIVE_GRADE)


def test_a4_only_mapped_columns_are_kept_and_the_files_order_is_lost():
    stored = []
    for rows in (WENJUANXING[1:], WENJUANXING[:0:-1]):
        table = table_of(WENJUANXING[0], *rows)
        mapping = Mapping.from_data(guess_mapping(table).to_data() | {"one_is_best": True})
        stored.append(
            json.dumps(read_ballots(table, mapping, FIVE_GRADE).to_data(), ensure_ascii=False)
        )
    assert stored[0] == stored[1]
    assert not any(private in stored[0] for private in ("学生", "192.0", "2026", "秒"))
    ballots = Ballots.from_data(json.loads(stored[0]))
    assert ballots.keys == [("张伟", "数学1班")]
    assert ballots.answers.tolist() == [[0, 3], [3, 4], [4, MISSING]]
    assert ballots.overall.tolist() == [3, 4, 0]
    assert ballots.comments == [[(0, "=1+1"), (0, "讲得好")]]
    assert [(i.code, i.group, i.text) for i in describe_items(table, mapping.items)] == [
        ("Q1", "教学过程", "讲解清楚"),
        ("Q2", "教学过程", "方法得当"),
    ]


def test_google_forms_grids_give_the_indicator_groups(shared_data):
    header = next(csv.reader([(shared_data / "google-forms-header.csv").read_text().strip()]))
    row = [
        "2026/06/01 9:00",
        "CSE 1",
        *[""] * 5,
        *["Strongly agree", "Agree"] * 5,
        "Labs",
        *[""] * 5,
    ]
    table = table_of(header, row, row)
    mapping = guess_mapping(table)
    assert (mapping.section, mapping.scale, len(mapping.items)) == ("Class name", "agreement", 10)
    assert mapping.comments[:2] == tuple(header[17:19])
    assert [item.group for item in describe_items(table, mapping.items)] == (
        ["Skill and responsiveness of the instructor"] * 6 + ["Course content"] * 4
    )


def test_qualtrics_header_rows_give_wordings_and_are_no_ballots():
    codes = ["StartDate", "Progress", "Q1", "Q2_1", "Q2_2", "Q3"]
    texts = [
        "Start Date",
        "Progress",
        "Instructor",
        "Teaching - Clear",
        "Teaching - Fair",
        "Overall",
    ]
    imports = [json.dumps({"ImportId": code}) for code in codes]
    table = table_of(codes, texts, imports, ["2026-06-01", 100, "Ann", 5, 4, 5])
    mapping = guess_mapping(table)
    assert (mapping.teacher, mapping.items, mapping.overall) == ("Q1", ("Q2_1", "Q2_2"), "Q3")
    assert describe_items(table, mapping.items)[1].text == "Fair"
    assert table.row_numbers.tolist() == [4]


cells = st.one_of(
    st.text("0145.,-(%分优 ", max_size=4), st.sampled_from(["5", "Good", "", "1e999"])
)


@given(
    st.lists(st.lists(cells, min_size=4, max_size=4), min_size=1, max_size=4),
    st.sampled_from(list(SCALES)),
)
def test_any_cells_give_ballots_on_the_scale_or_a_refusal(rows, name):
    try:
        table = table_of(HEADER, *rows)
        ballots = read_ballots(table, guess_mapping(table), SCALES[name])
    except Refused as refusal:
        assert str(refusal).endswith(".")
    else:
        assert set(ballots.answers.flat) <= {*range(len(SCALES[name].options)), MISSING}
