"""The top of a report: what it says, in plain words."""

from collections.abc import Iterator
from itertools import pairwise

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from evaluation.reports.blocks import Block, Drawing, Stats, Text
from evaluation.reports.charts import sketches
from evaluation.reports.formats import day, figure, percent
from evaluation.reports.teacher.report import Figures, Report
from evaluation.scoring.models import TeachingResult
from surveys.base.prose import paragraph


def notices(report: Report) -> Iterator[Text]:
    if report.version is None:
        yield Text(_("Preview: this report has not been published."), "warning")
    elif (latest := report.versions[-1]).number > report.version:
        text = _("This is version %(version)s. It was replaced on %(date)s by version %(latest)s.")
        names = {"version": report.version, "latest": latest.number}
        yield Text(text % (names | {"date": day(latest.published_at)}), "warning")
    for before, version in pairwise(report.versions):
        text = _("Version %(version)s is a correction. Reason: %(reason)s")
        text %= {"version": version.number, "reason": version.reason}
        yield Text(f"{text}\n{_effect(before.score, version.score)}".strip(), "notice")
    if report.policy_change:
        text = _("The scoring rules were changed after the campaign opened. Reason: %(reason)s")
        yield Text(text % {"reason": report.policy_change}, "notice")


def _effect(before: float | None, after: float | None) -> str:
    if before is None or after is None:
        return ""
    if before == after:
        return _("It did not change this teaching's score.")
    text = _("It changed this teaching's score from %(before)s to %(after)s.")
    return text % {"before": figure(before), "after": figure(after)}


def without_a_score(report: Report) -> Iterator[Block]:
    if report.status == TeachingResult.Status.VOIDED:
        text = _("This teaching was left out of the evaluation. Reason: %(reason)s")
        yield Text(text % {"reason": report.void_reason}, "lead")
        yield Text(_("It has no score or grade, and counts towards no mean."))
        return
    yield Text(
        _("There were too few answers to give a result. This is no adverse finding."), "lead"
    )
    yield Text(
        _(
            "Ballots received: %(ballots)s. A result needs at least %(threshold)s with answers on "
            "them, so that no student can be recognised. Nobody sees these ratings or comments, "
            "and they count towards no score or mean."
        )
        % {"ballots": report.ballots, "threshold": report.threshold}
    )


def in_short(report: Report, figures: Figures) -> Iterator[Block]:
    names = {
        "score": figure(figures.score),
        "low": figure(figures.low),
        "high": figure(figures.high),
        "lowest": f"{figures.lowest:g}",
        "highest": f"{figures.highest:g}",
    }
    yield _stats(report, figures)
    score = _(
        "This teaching scored %(score)s on a scale from %(lowest)s to %(highest)s. Allowing for "
        "chance, its true score very likely lies between %(low)s and %(high)s."
    )
    yield Text(score % names, "lead")
    yield Text(_verdict(report, figures), "lead")
    yield _strip(figures)
    if figures.borderline:
        text = _("The grade is borderline: the interval reaches into another grade.")
        yield Text(text, "notice")
    if figures.capped or not figures.grade:
        yield Text(paragraph(figures.grading), "notice")
    if report.low_response:
        text = _(
            "Fewer than %(minimum)s of the students answered, and they may not speak for the "
            "whole class. Read this result with care."
        )
        yield Text(text % {"minimum": percent(report.min_response_rate)}, "warning")
    yield Text(
        _(
            "The 95%% interval allows for chance in which students answered. It does not cover "
            "bias in who answers, or the judgement of other raters."
        )
        % {},
        "hint",
    )


def _stats(report: Report, figures: Figures) -> Stats:
    interval = _("95%% interval %(low)s–%(high)s") % {
        "low": figure(figures.low),
        "high": figure(figures.high),
    }
    alike = ngettext(
        "%(count)s gave one answer throughout",
        "%(count)s gave one answer throughout",
        figures.one_answer,
    ) % {"count": figures.one_answer}
    invited = _("Class size unknown")
    if report.invited:
        invited = _("of %(count)s students") % {"count": report.invited}
    return Stats(
        [
            (_("Score"), figure(figures.score), interval),
            (_("Grade"), figures.grade or "–", _("Borderline") if figures.borderline else ""),
            (_("Ballots"), str(report.ballots), alike),
            (_("Response rate"), percent(report.response_rate), invited),
        ]
    )


def _verdict(report: Report, figures: Figures) -> str:
    if not figures.references and report.versions and report.version != 1:
        return _(
            "This version has no comparison. Alone or beside an earlier version's, a mean could "
            "give away another teacher's score."
        )
    if not figures.references:
        return _(
            "There is no comparison. Too few other teachers were rated on this questionnaire, "
            "so a mean would give away their scores."
        )
    nearest = figures.references[0]
    sentence = {
        "above": _("That is above comparable teaching (%(unit)s: %(mean)s)."),
        "below": _("That is below comparable teaching (%(unit)s: %(mean)s)."),
        "indistinguishable": _(
            "That is not distinguishable from comparable teaching (%(unit)s: %(mean)s)."
        ),
    }[nearest.verdict]
    return sentence % {"unit": nearest.name, "mean": figure(nearest.score)}


def _strip(figures: Figures) -> Drawing:
    interval = (
        figures.score if figures.low is None else figures.low,
        figures.score if figures.high is None else figures.high,
    )
    nearest = figures.references[:1]
    room = (figures.highest - figures.lowest) / 8
    values = [interval[0] - room, figures.highest, *(unit.score for unit in nearest)]
    svg = sketches.score_strip(
        sketches.Axis.around(values, figures.lowest, figures.highest),
        (f"{_('This teaching')} {figure(figures.score)}", figures.score),
        interval,
        [(band.grade, band.lowest, band.highest) for band in figures.bands],
        next(((f"{unit.name} {figure(unit.score)}", unit.score) for unit in nearest), None),
    )
    return Drawing(svg, _("The score and its interval among the grades"))
