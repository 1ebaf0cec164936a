"""A report, laid out as a document for the page and the PDF."""

from collections.abc import Iterator
from itertools import groupby

from django.utils.translation import gettext as _

from evaluation.reports.blocks import (
    Block,
    Cell,
    Document,
    Drawing,
    Lists,
    Quotes,
    Row,
    Section,
    Table,
    Text,
)
from evaluation.reports.charts import sketches
from evaluation.reports.charts.theme import ACCENT, ramp
from evaluation.reports.formats import day, figure, percent
from evaluation.reports.pdf import compile_pdf
from evaluation.reports.teacher import summary
from evaluation.reports.teacher.computation import computation
from evaluation.reports.teacher.report import Figures, GroupFigures, ItemFigures, Report
from evaluation.reports.teacher.trend import trend_blocks
from surveys.base.campus import campus


def document_pdf(document: Document, *, tagged: bool = True) -> bytes:
    return compile_pdf("pdf/document.typ", document, tagged=tagged)


def report_document(report: Report) -> Document:
    if figures := report.figures:
        parts = {
            _("In short"): summary.in_short(report, figures),
            _("Answers to each question"): _answers(figures),
            _("Compared with other teaching"): _groups(figures),
            _("Strengths and improvements"): _advice(figures),
            _("Each group of raters"): _raters(report),
            _("Tier"): _tier(figures),
            _("Trend"): _trend(report),
            _("Students' comments"): _comments(report),
        }
    else:
        parts = {
            _("No result"): summary.without_a_score(report),
            _("Each group of raters"): _raters(report),
        }
    sections = [Section(title, shown) for title, blocks in parts.items() if (shown := [*blocks])]
    if figures:
        working = [*computation(report, figures)]
        sections.append(Section(_("How was this computed?"), working, folded=True))
    if report.replied_at:
        reply = Quotes([(report.reply, day(report.replied_at))])
        sections.append(Section(_("The teacher's reply or improvement plan"), [reply]))
    return Document(
        above=joined(campus().name, _("Teaching evaluation report")),
        title=report.section,
        subtitle=joined(report.teacher, report.department, report.term),
        footer=joined(report.teacher, report.teacher_number, report.campaign, _edition(report)),
        notices=[*summary.notices(report)],
        sections=sections,
    )


def joined(*parts: str) -> str:
    return " · ".join(filter(None, parts))


def partial_note() -> Text:
    return Text(_("Only teachings in the departments that you head are included."), "hint")


def _edition(report: Report) -> str:
    for version in report.versions:
        if version.number == report.version:
            names = {"version": version.number, "date": day(version.published_at)}
            return _("Version %(version)s, published %(date)s") % names
    return _("Not published")


def _answers(figures: Figures) -> Iterator[Block]:
    colours = ramp(len(figures.options))
    skipped = any(item.unanswered for item in figures.items)
    columns: list[tuple[Cell, str]] = [(_("Question"), "words"), (_("Share of answers"), "drawing")]
    columns += [
        (Drawing(sketches.swatch(colour), option), "key")
        for option, colour in zip(figures.options, colours, strict=True)
    ]
    columns += [(_("N/A"), "key")] * skipped + [(_("Mean"), "num")]
    rows = []
    for group, items in groupby(figures.items, lambda item: item.group):
        rows += [Row([group], bold=True)] * bool(group)
        for item in items:
            counts = item.counts + [item.unanswered] * skipped
            bar = Drawing(sketches.stacked_bar(item.counts, colours))
            mean = _("No data") if item.mean is None else figure(item.mean)
            rows.append(Row([item.name, bar, *map(str, counts), mean]))
    yield Table(_("Number of students who gave each answer"), columns, rows)
    if figures.left_out:
        text = _(
            "These figures cover all ballots. The score omits %(count)s, as the rules require."
        )
        yield Text(text % {"count": figures.left_out}, "hint")
    if figures.overall is not None:
        text = _("The overall question, which is not part of the weighted mean, averaged %(mean)s.")
        yield Text(text % {"mean": figure(figures.overall)}, "hint")


def _groups(figures: Figures) -> Iterator[Block]:
    whole = GroupFigures(_("Score"), figures.score, [unit.score for unit in figures.references])
    groups = figures.groups or [
        GroupFigures(item.name, item.mean, item.references)
        for item in figures.items
        if figures.references
    ]
    if not groups:
        return
    values = [v for g in (*groups, whole) for v in (g.score, *g.references) if v is not None]
    axis = sketches.Axis.around(values, figures.lowest, figures.highest)
    columns: list[tuple[Cell, str]] = [
        (_("Indicator"), "words"),
        (Drawing(sketches.axis_labels(axis), _("Score")), "drawing"),
        (Drawing(sketches.swatch(ACCENT), _("This teaching")), "series"),
    ]
    columns += [
        (Drawing(sketches.swatch(colour), unit.name), "series")
        for unit, colour in zip(figures.references, sketches.REFERENCE_COLOURS, strict=False)
    ]
    rows = []
    for group in (*groups, whole):
        plot = Drawing(sketches.dot_among(axis, group.score, group.references))
        cells: list[Cell] = [group.name, plot, *map(figure, (group.score, *group.references))]
        rows.append(Row(cells, bold=group is whole))
    yield Table(_("Scores by indicator"), columns, rows)
    if figures.references:
        yield Text(
            _(
                "The means cover teachings rated on the same questionnaire in this campaign. "
                "A wider unit stands in for a department whose mean could give away a "
                "colleague's score. Small differences are often chance."
            ),
            "hint",
        )


def _advice(figures: Figures) -> Iterator[Block]:
    def standing(item: ItemFigures) -> str:
        if not item.references:
            return _("Mean %(mean)s") % {"mean": figure(item.mean)}
        return _("Mean %(mean)s (%(unit)s: %(reference)s)") % {
            "mean": figure(item.mean),
            "unit": figures.references[0].name,
            "reference": figure(item.references[0]),
        }

    def gain(item: ItemFigures) -> str:
        return _("up to %(points)s to gain") % {"points": figure(item.headroom)}

    strengths = [(item.name, standing(item)) for item in figures.strengths]
    improvements = [(i.name, joined(standing(i), gain(i))) for i in figures.improvements]
    lists = [(_("Rated highest"), strengths), (_("Would count most if improved"), improvements)]
    if strengths or improvements:
        yield Lists([(title, points) for title, points in lists if points])
    if improvements:
        text = _("The gain is what the weighted mean would rise by if every answer were the best.")
        yield Text(text, "hint")


def _raters(report: Report) -> Iterator[Block]:
    if report.figures and len(raters := report.figures.raters) > 1:
        headings = (_("Ratings"), _("Score"), _("Share"), _("Adds"))
        rows = [
            Row(
                [
                    rater.name,
                    str(rater.ratings),
                    _("No rating") if rater.score is None else figure(rater.score),
                    percent(rater.share),
                    figure(rater.contribution if rater.share else None),
                ]
            )
            for rater in raters
        ]
        rows.append(Row([_("Score"), "", "", "100%", figure(report.figures.score)], bold=True))
        columns = [(_("Raters"), "words"), *((heading, "num") for heading in headings)]
        yield Table(_("Each group of raters"), columns, rows)
        text = _(
            "These scores are on the students' scale. Marks given on another scale are converted "
            "so that they keep their grade, which can raise or lower the number. A group that gave "
            "no rating passes its share to the others."
        )
        yield Text(text)
    for rating in report.named_ratings:
        name = joined(rating.rater, rating.group, day(rating.given_at))
        yield Text(name, "subheading")
        text = _("Plain mean of the answers: %(mean)s, on a scale from %(lowest)s to %(highest)s.")
        ends = {"lowest": f"{rating.lowest:g}", "highest": f"{rating.highest:g}"}
        yield Text(text % (ends | {"mean": figure(rating.mean)}))
        for prompt, comment in rating.comments:
            yield Text(prompt, "hint")
            yield Quotes([(comment, "")])
        yield Table(
            _("Answers of %(rater)s") % {"rater": rating.rater},
            [(_("Question"), "words"), (_("Answer"), "num")],
            [Row(answer) for answer in rating.answers],
            folded=True,
        )


def _tier(figures: Figures) -> Iterator[Block]:
    if not (tier := figures.tier) or tier.of < 2:
        return
    yield Text(
        _("This teaching is in tier %(number)s of %(of)s. That tier's mean score is “%(grade)s”.")
        % {"number": tier.number, "of": tier.of, "grade": tier.grade}
    )
    yield Text(
        _(
            "A tier gathers teachings with a similar pattern of answers, and tier 1 has the "
            "highest mean. Tiers are relative: some teaching is in the last one even when all of "
            "it is good. The tier has no effect on the score or the grade."
        ),
        "hint",
    )


def _trend(report: Report) -> Iterator[Block]:
    if len(report.trend) < 2:
        yield Text(_("There is no earlier published result to compare with."), "hint")
        return
    yield Text(_("The teacher's mean over their teachings in each campaign, as published."))
    yield from trend_blocks(report.trend, _("Trend"))
    if report.trend_is_partial:
        yield partial_note()


def _comments(report: Report) -> Iterator[Block]:
    shortened = _("(shortened by the office)")
    for prompt, remarks in groupby(report.comments, lambda remark: remark.prompt):
        yield Text(prompt, "subheading")
        yield Quotes([(remark.text, shortened if remark.redacted else "") for remark in remarks])
    if not report.comments:
        yield Text(_("No comments have been released."), "hint")
