import csv
import io
import zipfile
from dataclasses import replace
from datetime import datetime
from pathlib import Path

import pytest
import xlsxwriter
from hypothesis import given, settings
from hypothesis import strategies as st

from surveys.base.errors import Refused
from surveys.base.sheets import (
    UPLOAD_LIMITS,
    Problems,
    distinct_identifiers,
    read_table,
    read_tables,
)

HEADERS = ("Section", "ID", "Name")
ROWS = [["MA-1", "00123", "张伟"], ["MA-1", "2023010001", "NA"]]


def xlsx(fill):
    output = io.BytesIO()
    with xlsxwriter.Workbook(output, {"in_memory": True}) as book:
        fill(book, book.add_worksheet("List"))
    return output.getvalue()


def merged_xlsx():
    def fill(book, sheet):
        sheet.merge_range("B2:D2", "Made-up list")
        sheet.write_row("B3", HEADERS)
        sheet.merge_range("B4:B5", "MA-1")
        sheet.write_row("C4", ["00123", "张伟"])
        sheet.write_row("C5", [2023010001.0, "NA"])

    return xlsx(fill)


def ods(rows):
    namespace = "urn:oasis:names:tc:opendocument:xmlns"
    output = io.BytesIO()
    with zipfile.ZipFile(output, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr(
            "content.xml",
            f'<office:document-content xmlns:office="{namespace}:office:1.0" '
            f'xmlns:table="{namespace}:table:1.0" xmlns:text="{namespace}:text:1.0"><office:body>'
            f'<office:spreadsheet><table:table table:name="List">{rows}</table:table>'
            "</office:spreadsheet></office:body></office:document-content>",
        )
    return output.getvalue()


def ods_cell(text, attributes=""):
    return (
        f'<table:table-cell office:value-type="string" {attributes}>'
        f"<text:p>{text}</text:p></table:table-cell>"
    )


def ods_row(cells, attributes=""):
    return f"<table:table-row {attributes}>{''.join(cells)}</table:table-row>"


def merged_ods():
    return ods(
        ods_row(["<table:table-cell/>"], 'table:number-rows-repeated="2"')
        + ods_row(map(ods_cell, HEADERS))
        + ods_row([ods_cell("MA-1", 'table:number-rows-spanned="2"'), *map(ods_cell, ROWS[0][1:])])
        + ods_row(["<table:covered-table-cell/>", *map(ods_cell, ROWS[1][1:])])
    )


TEXT = "Section,ID,Name\nMA-1,00123,张伟\nMA-1,2023010001,NA\n"
HTML = """<html><body><table><tr><td colspan=3>Made-up list</td></tr>
<tr><th>Section<th>ID<th>Name<tr><td rowspan="2">MA-1<td>&nbsp;00123<td><b>张</b>伟
<tr><td>2023010001<td>NA</table>"""
FILES = {
    "csv": (TEXT.encode(), [2, 3]),
    "bom and crlf": (TEXT.replace("\n", "\r\n").encode("utf-8-sig"), [2, 3]),
    "old mac": (TEXT.replace("\n", "\r").encode(), [2, 3]),
    "utf-16 tabs": (TEXT.replace(",", "\t").encode("utf-16"), [2, 3]),
    "separator hint": (("sep=;\n" + TEXT.replace(",", ";")).encode(), [3, 4]),
    "padded": (TEXT.replace(",", " , ").replace("00123", '="00123"').encode(), [2, 3]),
    "titles": (f"Made-up list, spring\n\n{TEXT}\nTotal,2,\nNote: made up\n".encode(), [4, 5]),
    "two pages": (TEXT.replace("伟\n", "伟\n,,\nSection,ID,Name\n").encode(), [2, 5]),
    "empty columns": ("".join(f",{line},,\n" for line in TEXT.split()).encode(), [2, 3]),
    "html": (HTML.encode(), [3, 4]),
    "html in a layout table": (
        HTML.replace("<table>", "<table><tr><td>Logo<td><table>").encode(),
        [3, 4],
    ),
    "xlsx": (merged_xlsx(), [4, 5]),
    "xls": (Path(__file__).with_name("made-up-list.xls").read_bytes(), [3, 4]),
    "ods": (merged_ods(), [4, 5]),
}


@pytest.mark.parametrize("kind", FILES)
def test_f3_every_format_gives_the_same_cells_with_its_own_row_numbers(kind):
    data, row_numbers = FILES[kind]
    table = read_table(data)
    assert (table.headers, table.rows()) == (HEADERS, ROWS)
    assert table.row_numbers.tolist() == row_numbers


def test_registrars_exports_hold_the_same_students(shared_data):
    students = [
        set(read_table(path.read_bytes()).column(7)) for path in (shared_data / "rosters").iterdir()
    ]
    assert students == [{f"{n:05}" for n in range(121, 133)}] * 6


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("gb18030", "学号,姓名,课程名称\n1,张伟,高等数学\n2,王芳,大学物理\n"),
        ("big5", "學號,姓名,課程名稱\n1,張偉,高等數學\n2,王芳,大學物理\n"),
        ("cp1252", "ID,Name,Kurs\n1,Jürgen Müller,Einführung\n2,Zoë,Größen\n"),
        ("utf-8", "ID,Name,Course\n" + "1,Ann,Maths\n" * 20_000 + "2,张伟,高等数学\n"),
        ("gb18030", "ID,Name,Course\n" + "1,Ann Lee,Maths\n" * 2000 + "2,张伟,Maths\n"),
        ("gb18030", "学号,教学班\n" + "2023000001,MA1-01\n" * 2000),
    ],
    ids=["gb18030", "big5", "cp1252", "late utf-8", "one Chinese name", "only a Chinese header"],
)
def test_encodings_are_recognised(encoding, text):
    table, lines = read_table(text.encode(encoding)), text.splitlines()
    assert [",".join(table.headers), ",".join(table.rows()[-1])] == [lines[0], lines[-1]]


def test_f4_ids_keep_their_digits_or_are_refused():
    table = read_table(b"ID,x\n00123,a\n2023010001.0,b\n2.02301E+11,c\n'0042,d\n12E45,e\n")
    problems = Problems()
    texts, codes = distinct_identifiers(table, "ID", problems)
    ids = [texts[code] for code in codes]
    assert ids == ["00123", "2023010001", "2.02301E+11", "0042", "12E45"]
    with pytest.raises(Refused, match=r"Row 4, column “ID” \(“2.02301E\+11”\): .* rounded"):
        problems.refuse_if_any()


def test_typed_cells_read_as_the_spreadsheet_shows_them():
    def fill(book, sheet):
        sheet.write_row("A1", list("abcdef"))
        sheet.write_row("A2", [True, 1, 0.1 + 0.2, 440101199001011234])
        sheet.write_datetime(
            "E2",
            datetime.fromisoformat("2026-09-01 08:30"),
            book.add_format({"num_format": "yyyy-mm-dd hh:mm"}),
        )
        sheet.write_formula("F2", "=1/0", None, "#DIV/0!")

    assert read_table(xlsx(fill)).rows() == [
        ["1", "1", "0.3", "4.40101199001011e+17", "2026-09-01 08:30:00", "#DIV/0!"]
    ]


def test_several_sheets_are_all_read_and_one_must_be_chosen():
    def fill(book, first):
        sheets = [first, book.add_worksheet("Other"), book.add_worksheet("Hidden")]
        for sheet in sheets:
            sheet.write_row("A1", ["a", "b"])
            sheet.write_row("A2", [sheet.name, 1])
        sheets[2].hide()
        book.add_worksheet("Empty")

    data = xlsx(fill)
    assert [table.name for table in read_tables(data)] == ["List", "Other"]
    assert read_table(data, sheet="other").rows() == [["Other", "1"]]
    with pytest.raises(Refused, match="Choose one of: List, Other"):
        read_table(data)


def test_known_headers_tell_the_header_from_a_title_as_wide():
    data = "学期,2026春,学院,数学\n学号,姓名,教学班,工号\n1,甲,A,T1\n".encode()
    assert read_table(data, known_headers=["学号", "教学班", "学期"]).header_row == 2


def test_a_merged_row_above_the_header_gives_bands():
    data = b"Name,Before,Before,After,After\nName,a,b,c,d\nAnn,1,2,3,4\n"
    table = read_table(data)
    assert table.headers == ("Name", "a", "b", "c", "d")
    assert table.bands == ("", "Before", "Before", "After", "After")


def test_questions_may_be_headed_by_their_numbers():
    assert read_table(b"Name,1.9,1.10,2\nAnn,4,4,5\n").headers == ("Name", "1.9", "1.10", "2")


def test_repeated_and_empty_headers_get_names_of_their_own():
    table = read_table(b",Name,ID,Name\n0,Ann,7,Li\n1,Bo,8,Li\n")
    assert table.headers == ("(A)", "Name", "ID", "Name (2)")


def test_totals_are_left_out_and_reported_but_an_answer_of_average_is_kept():
    table = read_table("Q1,Q2,Q3\nGood,Good,Fail\n小计,1,1\nAverage,Good,Pass\n".encode())
    assert table.column("Q1") == ["Good", "Average"]
    assert table.skipped == ((3, "小计"),)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "no rows"),
        (b"a,b\n", "no rows"),
        (b"T1,4,4,5\nT1,3,4,5\n", "Row 1 holds data where the header should be"),
        (b'a,b\n1,2\n3,"open\n5,6\n', "Row 3 has a quotation mark"),
        (b"a,b,c\n1,2,x\n3,4,good, but fast\n", "Row 3 has 4 cells, but the header in row 1 has 3"),
        (b"<html><p>Please sign in</p></html>", "without a table"),
        (b"\x89PNG\r\n\x1a\n" + bytes(range(256)), "not a spreadsheet"),
        (b"%PDF-1.7\n1 0 obj\n<< /Type /Catalog >>\n", "not a spreadsheet"),
        (merged_xlsx()[:900], "damaged"),
        (b"\xd0\xcf\x11\xe0" + "EncryptedPackage".encode("utf-16-le"), "has a password"),
    ],
    ids=range(10),
)
def test_unreadable_files_are_refused_with_the_cause(data, cause):
    with pytest.raises(Refused, match=cause):
        read_table(data)


@pytest.mark.parametrize("kind", ["csv", "html", "xlsx"])
@pytest.mark.parametrize("limit", ["rows", "columns", "cells", "file_bytes"])
def test_each_limit_is_enforced(kind, limit):
    with pytest.raises(Refused, match="limit of"):
        read_table(FILES[kind][0], limits=replace(UPLOAD_LIMITS, **{limit: 2}))


def test_a_workbook_that_unpacks_too_far_is_refused():
    with pytest.raises(Refused, match="unpacks to more"):
        read_table(merged_xlsx(), limits=replace(UPLOAD_LIMITS, unpacked_bytes=1_000))


@pytest.mark.parametrize("cell", ["XFD1048576", "CA1048576"])
def test_a_far_away_cell_is_refused_under_the_memory_cap(cell):
    def fill(book, sheet):
        sheet.write_row("A1", HEADERS)
        sheet.write(cell, "stray")

    with pytest.raises(Refused, match="stray cell"):
        read_table(xlsx(fill))


def test_repeated_and_spanned_cells_cannot_multiply_without_bound():
    cell = ods_cell("x", 'table:number-columns-repeated="16000"')
    repeated = ods(ods_row([cell], 'table:number-rows-repeated="1000000"'))
    for data in (repeated, b"<table><tr><td colspan=99999999>x</table>"):
        with pytest.raises(Refused, match=r"far too large|limit of 500 columns"):
            read_table(data)


words = st.text(st.sampled_from(list("ab1 ,;\t\"'\n=张é")), max_size=6).map(lambda w: f"x{w}y")


@given(
    st.lists(st.lists(words, min_size=3, max_size=3), min_size=1, max_size=6),
    st.sampled_from(",;\t"),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
)
def test_any_text_survives_a_delimited_file(rows, delimiter, encoding):
    output = io.StringIO()
    csv.writer(output, delimiter=delimiter).writerows([HEADERS, *rows])
    assert read_table(output.getvalue().encode(encoding)).rows() == rows


@settings(max_examples=60)
@given(
    st.sampled_from(list(FILES)), st.integers(0, 10_000), st.integers(0, 9), st.binary(max_size=9)
)
def test_a_damaged_file_is_read_or_refused(kind, at, cut, noise):
    data = FILES[kind][0]
    at %= len(data)
    try:
        tables = read_tables(data[:at] + noise + data[at + cut :])
    except Refused as refusal:
        assert str(refusal).endswith(".")
    else:
        assert all(len(row) == len(table.headers) for table in tables for row in table.rows())
