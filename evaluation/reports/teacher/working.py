"""From the ballots to the grade, step by step."""

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

import models_engine as engine
from evaluation.reports.formats import figure, percent, shown
from evaluation.reports.names import grade_name
from evaluation.reports.teacher.report import Band, RaterFigures, Step
from evaluation.scoring.models import Analysis, TeachingResult
from evaluation.scoring.wording import model_names, rater_names
from models_engine.result import STEPS
from models_engine.rules import STUDENTS
from models_engine.scales import Scale


def steps_of(result: TeachingResult) -> list[Step]:
    descriptions = _describe(result)
    steps, total = [], 0.0
    for code, change in zip(STEPS, result.detail["working"], strict=True):
        total = round(total + change, 2)
        steps.append(Step(code, descriptions[code], change, total))
    return steps


def _describe(result: TeachingResult) -> dict[str, str]:
    detail, official = result.detail, result.analysis.official
    answered, excluded, trimmed = result.n - detail["blank"], detail["excluded"], detail["trimmed"]
    descriptions = {
        "ballots": _("Plain mean of the %(count)s ballots with answers") % {"count": answered},
        "exclusion": _("No ballot was left out"),
        "trimming": _("No ballot was trimmed"),
        "weights": _("Weighting the questions"),
        "model": _("No model adjusts the weighted mean"),
        "blending": _("No other raters are blended in"),
    }
    if excluded:
        descriptions["exclusion"] = ngettext(
            "Leaving out %(count)s ballot with the same answer throughout",
            "Leaving out %(count)s ballots with the same answer throughout",
            excluded,
        ) % {"count": excluded}
    if trimmed:
        descriptions["trimming"] = _(
            "Trimming the %(count)s highest and the %(count)s lowest of the ballots"
        ) % {"count": trimmed // 2}
    if official == "shrunken":
        descriptions["model"] = _("Moving towards the mean of all teachings, as ballots are few")
    elif official != "weighted":
        descriptions["model"] = _("Using the estimate of the model %(model)s instead") % {
            "model": model_names()[official]
        }
    if any(detail["rater_shares"][1:]):
        descriptions["blending"] = _("Blending in the other raters")
    return descriptions


def raters_of(result: TeachingResult) -> list[RaterFigures]:
    """Groups that rated, or that the policy would have counted. Contributions add up."""
    detail, analysis, exact = result.detail, result.analysis, result.exact or 0.0
    shares = detail["rater_shares"]
    others = [s * (x or 0) for s, x in zip(shares[1:], detail["rater_scores"], strict=True)]
    students = exact - sum(others)
    groups = {
        group: figures
        for group, *figures in zip(
            [STUDENTS, *analysis.raters],
            [result.n, *detail["rater_counts"]],
            [students / shares[0], *detail["rater_scores"]],
            shares,
            engine.round_to_total([students, *others], exact),
            strict=True,
        )
    }
    raters = []
    for group, name in rater_names().items():
        count, score, share, part = groups.get(group, (0, None, 0.0, 0.0))
        if count or analysis.rules["rater_weights"].get(group):
            raters.append(RaterFigures(group, name, count, shown(score), share, part))
    return raters


def bands_of(analysis: Analysis, scale: Scale) -> list[Band]:
    edges = [scale.highest, *analysis.cutoffs, scale.lowest]
    return [
        Band(grade_name(analysis, n), edges[n + 1], edges[n]) for n in range(len(analysis.grades))
    ]


def is_capped(result: TeachingResult) -> bool:
    """Whether a quota gave a lower grade than the score earns."""
    if result.grade is None or result.score is None:
        return False
    return engine.grade_of(result.score, result.analysis.cutoffs) != result.grade


def grading_of(result: TeachingResult) -> list[str]:
    analysis, score = result.analysis, result.score or 0.0
    if result.grade is None:
        return [_("The rules give no grade when the response rate is under the minimum.")]
    earned = engine.grade_of(score, analysis.cutoffs)
    names = {
        "score": figure(score),
        "earned": grade_name(analysis, earned),
        "grade": grade_name(analysis, result.grade),
    }
    sentences = [_("By the cut-offs, a score of %(score)s is “%(earned)s”.") % names]
    if is_capped(result):
        sentences.append(
            _(
                "A quota limits how many teachings in a department can have that grade, so this "
                "one is graded “%(grade)s”."
            )
            % names
        )
    if (luck := result.quota_luck) is not None:
        sentence = _("The chance that the grade under the quota is down to luck is %(chance)s.")
        sentences.append(sentence % {"chance": percent(luck) if luck >= 0.01 else "< 1%"})
    return sentences
