import io

from pypdf import PdfReader

from evaluation.reports.blocks import Document, Drawing, Row, Section, Table
from evaluation.reports.charts import sketches
from evaluation.reports.teacher.document import document_pdf


def test_a_drawing_keeps_its_width_in_a_short_row_and_so_its_place_on_the_axis():
    plot = sketches.dot_among(sketches.Axis(1, 5, []), 4, [])
    marked = Drawing(plot.replace("</svg>", '<text x="120" y="12">Z</text></svg>'))
    rows = [Row(["Group", marked]), Row(["Score", marked], bold=True)]
    table = Table("Scores", [("Indicator", "words"), ("Axis", "drawing")], rows)
    document = Document("", "Report", "", "", [], [Section("Compared", [table])])
    places = []

    def note_place(operator, operands, cm, tm):
        if operator in (b"Tj", b"TJ"):
            places.append(round(cm[4] + cm[0] * tm[4]))

    [page] = PdfReader(io.BytesIO(document_pdf(document))).pages
    page.extract_text(visitor_operand_before=note_place)
    *_, in_plain_row, _score, in_bold_row, _page_number = places
    assert in_plain_row == in_bold_row
