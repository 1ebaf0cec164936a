"""What people wrote about a teaching: students' comments and named ratings."""

from collections import defaultdict
from collections.abc import Collection
from statistics import fmean

import orjson
from django.utils.translation import get_language
from django.utils.translation import gettext as _

from evaluation.reports.formats import shown
from evaluation.reports.teacher.report import NamedRating, Remark
from evaluation.scoring.models import Run
from evaluation.scoring.wording import rater_names
from models_engine.scales import MISSING, Scale
from surveys.base.prepared import run_prepared
from surveys.indicators.layout import Layout
from surveys.indicators.models import frozen_layout
from surveys.roster.models import Person

RELEASED = """
    SELECT box.teaching_id, box.questionnaire_id, comment.prompt, comment.text, comment.redacted
    FROM campaigns_comment comment JOIN campaigns_ballotbox box ON box.id = comment.box_id
    WHERE box.campaign_id = %s AND box.teaching_id IN %s
        AND comment.state = 'released'
        AND box.teaching_id NOT IN (  -- not even in a version from before the voiding
            SELECT teaching_id FROM scoring_voiding WHERE campaign_id = %s)
    ORDER BY comment.prompt, comment.id
"""
GIVEN = """
    SELECT given.teaching_id, given.questionnaire_id, given."group", given.submitted_at,
        given.answers, CAST(given.comments AS text), rater.name, rater.number, rater.is_erased
    FROM campaigns_assignment given JOIN roster_person rater ON rater.id = given.rater_id
    WHERE given.campaign_id = %s AND given.teaching_id IN %s
        AND given.submitted_at IS NOT NULL
    ORDER BY given."group" DESC, given.submitted_at, given.id
"""


def released_comments(run: Run, teachings: Collection[int]) -> dict[int, list[Remark]]:
    remarks, language = defaultdict(list), get_language()
    rows = run_prepared(RELEASED, [run.campaign_id, [*teachings], run.campaign_id])
    for teaching, questionnaire, prompt, text, redacted in rows:
        asked = frozen_layout(questionnaire).prompts[prompt].pick(language)
        remarks[teaching].append(Remark(asked, redacted or text, bool(redacted)))
    return remarks


def named_ratings(run: Run, teachings: Collection[int]) -> dict[int, list[NamedRating]]:
    ratings, language = defaultdict(list), get_language()
    rows = run_prepared(GIVEN, [run.campaign_id, [*teachings]])
    for teaching, questionnaire, group, at, codes, texts, name, number, is_erased in rows:
        layout = frozen_layout(questionnaire)
        answers = [
            (question.wording.pick(language) or question.code, _answer(layout.scale, code))
            for question, code in zip(layout.questions, bytes(codes), strict=True)
        ]
        written = zip(layout.prompts, orjson.loads(texts), strict=False)
        comments = [(prompt.pick(language), text) for prompt, text in written if text]
        rater = str(Person(name=name, number=number, is_erased=is_erased))
        marks = _mean(layout, bytes(codes)), layout.scale.lowest, layout.scale.highest
        ratings[teaching].append(
            NamedRating(rater_names()[group], rater, at, *marks, answers, comments)
        )
    return ratings


def _mean(layout: Layout, codes: bytes) -> float | None:
    points = [
        layout.scale.points[-1 - code if item.reverse else code]
        for item, code in zip(layout.items, codes, strict=False)  # the overall answer comes last
        if code != MISSING
    ]
    return shown(fmean(points)) if points else None


def _answer(scale: Scale, code: int) -> str:
    if code == MISSING:
        return _("Not applicable")
    return scale.options[code].label.pick(get_language())
