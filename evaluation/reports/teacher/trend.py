"""A trend as a chart and a table, for reports and dossiers."""

from collections.abc import Iterator, Sequence
from itertools import takewhile

from django.utils.translation import gettext as _

from evaluation.reports.blocks import Block, Drawing, Row, Table, Text
from evaluation.reports.charts import sketches
from evaluation.reports.formats import figure
from evaluation.reports.teacher.report import TrendPoint

MOST_CHARTED = 6


def trend_blocks(points: Sequence[TrendPoint], name: str) -> Iterator[Block]:
    scale = (points[-1].lowest, points[-1].highest)
    same_scale = takewhile(lambda p: (p.lowest, p.highest) == scale, points[::-1][:MOST_CHARTED])
    charted = list(same_scale)[::-1]
    if len(charted) > 1:
        axis = sketches.Axis.around((score for p in charted for score in p.scores), *scale)
        moments = [sketches.Moment(p.term, p.score, p.scores, bool(p.change)) for p in charted]
        svg = sketches.trend_line(axis, _("Mean score; pale dots are single teachings"), moments)
        yield Drawing(svg, _("The mean score in each term"))
    changes = {
        "rules": _("Scoring rules changed"),
        "questionnaire": _("Questionnaire changed: %(name)s"),
    }
    columns = [(_("Campaign"), "words")]
    columns += [(heading, "num") for heading in (_("Teachings"), _("Ballots"), _("Mean score"))]
    rows = []
    for point in points:
        if point.change:
            rows.append(Row([changes[point.change] % {"name": point.questionnaire}], bold=True))
        counts = (str(len(point.scores)), str(point.ballots))
        rows.append(Row([point.campaign, *counts, figure(point.score)]))
    yield Table(name, columns, rows)
    if any(point.change for point in points):
        yield Text(_("Scores on either side of a change cannot be compared directly."), "hint")
