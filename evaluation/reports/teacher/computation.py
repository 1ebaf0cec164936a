"""The section “How was this computed?”."""

from collections.abc import Iterator

from django.utils.translation import gettext as _

import models_engine as engine
from evaluation.reports.blocks import Block, Row, Table, Text
from evaluation.reports.formats import figure
from evaluation.reports.teacher.report import Figures, Report
from surveys.base.prose import paragraph


def computation(report: Report, figures: Figures) -> Iterator[Block]:
    yield Text(
        _("Questionnaire: %(questionnaire)s. Scoring rules: %(policy)s.")
        % {"questionnaire": report.questionnaire, "policy": report.policy}
    )
    yield _steps(figures)
    yield Text(_("The grade"), "subheading")
    yield Text(paragraph(figures.grading))
    yield Table(
        _("Grade cut-offs"),
        [(_("Grade"), "words"), *((band.grade, "num") for band in figures.bands)],
        [Row([_("Lowest score"), *(figure(band.lowest) for band in figures.bands)])],
    )
    yield Text(_("The weights"), "subheading")
    yield Text(_("How they were set: %(method)s.") % {"method": figures.weighting})
    yield _contributions(figures)
    yield Text(
        _(
            "A question adds its weight times its mean. Where a student left a question out, its "
            "weight goes to their other answers. Parts are rounded so that they add up."
        ),
        "hint",
    )
    if figures.left_out:
        text = _("The parts are adjusted for the ballots left out, so that they make this total.")
        yield Text(text, "hint")


def _steps(figures: Figures) -> Table:
    first, *later = figures.working
    rows = [Row([first.description, "", figure(first.total)])]
    for step in later:
        change = f"{step.change:+.2f}".replace("-", "−") if step.change else "0.00"
        rows.append(Row([step.description, change, figure(step.total)]))
    rows.append(Row([_("Score"), "", figure(figures.score)], bold=True))
    columns = [(_("Step"), "words"), (_("Difference"), "num"), (_("Running total"), "num")]
    return Table(_("From the ballots to the score"), columns, rows)


def _contributions(figures: Figures) -> Table:
    weights = engine.round_to_total([100 * item.weight for item in figures.items], 100, 1)
    rows = [
        Row([item.name, f"{weight:.1f}%", figure(item.mean), figure(item.contribution)])
        for item, weight in zip(figures.items, weights, strict=True)
    ]
    weighted = next(step.total for step in figures.working if step.code == "weights")
    rows.append(Row([_("Weighted mean"), "100.0%", "", figure(weighted)], bold=True))
    columns = [(heading, "num") for heading in (_("Weight"), _("Mean"), _("Adds"))]
    return Table(_("What each question adds"), [(_("Question"), "words"), *columns], rows)
