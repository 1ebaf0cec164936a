"""A teacher's published results over the terms."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from datetime import datetime
from statistics import fmean
from typing import NamedTuple

from django.utils import timezone

import models_engine as engine
from evaluation.reports.teacher.report import TrendPoint
from surveys.base.prepared import run_prepared
from surveys.indicators.models import frozen_layout

HISTORY = """
    SELECT result.id, result.teacher_id, result.teaching_id, result.department_id, analysis.id,
        result.n, result.exact, asked.id, CAST(asked.family AS text), asked.name,
        CAST(analysis.rules AS text), analysis.official,
        campaign.id, campaign.name, campaign.closes_at, term.name,
        publication.version, publication.visible_from, publication.appeals_until,
        publication.reason,
        reply.text, reply.written_at
    FROM scoring_teachingresult result
    JOIN scoring_analysis analysis ON analysis.id = result.analysis_id
    JOIN indicators_questionnaire asked ON asked.id = analysis.questionnaire_id
    JOIN scoring_run run ON run.id = analysis.run_id
    JOIN campaigns_campaign campaign ON campaign.id = run.campaign_id
    JOIN roster_term term ON term.id = campaign.term_id
    LEFT JOIN reports_publication publication ON publication.run_id = run.id
    LEFT JOIN reports_reply reply
        ON reply.campaign_id = campaign.id AND reply.teaching_id = result.teaching_id
    WHERE result.teacher_id IN %s
        AND (publication.id IS NOT NULL OR analysis.id IN %s)
"""


class Past(NamedTuple):
    """One result, with what trends and lists of versions need, and the reply to it."""

    id: int
    teacher: int
    teaching: int
    department: int
    analysis: int
    ballots: int
    exact: float | None
    questionnaire: int
    family: str
    questionnaire_name: str
    rules: str  # only compared, so not worth parsing
    official: str
    campaign: int
    campaign_name: str
    closes_at: datetime
    term: str
    version: int | None
    visible_from: datetime | None
    appeals_until: datetime | None
    reason: str | None
    reply: str | None
    replied_at: datetime | None

    @property
    def is_released(self) -> bool:
        return self.visible_from is not None and self.visible_from <= timezone.now()


def histories_of(teachers: Collection[int], also: Collection[int] = ()) -> dict[int, list[Past]]:
    """Every released version of these teachers' results, and those in the analyses `also`."""
    histories = defaultdict(list)
    for past in map(Past._make, run_prepared(HISTORY, [[*teachers], [*also]])):
        if past.is_released or past.analysis in also:
            histories[past.teacher].append(past)
    for history in histories.values():
        history.sort(key=lambda past: (past.closes_at, past.campaign, past.version or 0, past.id))
    return histories


def as_published(history: Iterable[Past]) -> list[Past]:
    """Only the latest released version of each campaign."""
    released = [past for past in history if past.is_released]
    latest = {past.campaign: past.version for past in released}
    return [past for past in released if past.version == latest[past.campaign]]


def teacher_score(exact_scores: Iterable[float]) -> float:
    """The mean over a teacher's scored teachings on one questionnaire, as shown."""
    return engine.round_half_up(fmean(exact_scores))


def leading_up_to(this: Past, history: Sequence[Past]) -> list[Past]:
    """This analysis's results, after those of one questionnaire from each earlier campaign."""
    earlier = defaultdict(list)
    for past in as_published(history):
        if past.exact is not None and (past.closes_at, past.campaign) < (
            this.closes_at,
            this.campaign,
        ):
            earlier[past.campaign].append(past)
    chosen = []
    for results in earlier.values():
        closest = max(results, key=lambda past: (past.family == this.family, past.ballots))
        chosen += [past for past in results if past.analysis == closest.analysis]
    return chosen + [past for past in history if past.analysis == this.analysis]


def trend_of(results: Iterable[Past]) -> list[TrendPoint]:
    """A point for each analysis, in the order given."""
    by_analysis = defaultdict(list)
    for past in results:
        if past.exact is not None:
            by_analysis[past.analysis].append(past)
    points, before = [], None
    for teachings in by_analysis.values():
        first = teachings[0]
        scale = frozen_layout(first.questionnaire).scale
        scores = [past.exact or 0.0 for past in teachings]
        points.append(
            TrendPoint(
                term=first.term,
                campaign=first.campaign_name,
                questionnaire=first.questionnaire_name,
                score=teacher_score(scores),
                scores=[engine.round_half_up(score) for score in scores],
                ballots=sum(past.ballots for past in teachings),
                lowest=scale.lowest,
                highest=scale.highest,
                change=_change(before or first, first),
            )
        )
        before = first
    return points


def _change(before: Past, after: Past) -> str:
    if before.questionnaire != after.questionnaire:
        return "questionnaire"
    return "" if (before.rules, before.official) == (after.rules, after.official) else "rules"
