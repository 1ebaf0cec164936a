"""A teacher's published results over the terms."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from datetime import datetime
from statistics import fmean
from typing import NamedTuple
from uuid import UUID

from django.db.models import Q, TextField
from django.db.models.functions import Cast
from django.utils import timezone

import models_engine as engine
from evaluation.reports.teacher.report import TrendPoint
from evaluation.scoring.models import TeachingResult
from surveys.indicators.models import frozen_layout


class Past(NamedTuple):
    """One result, with just what trends and lists of versions need."""

    id: int
    teacher: int
    teaching: int
    department: int
    analysis: int
    ballots: int
    exact: float | None
    questionnaire: int
    family: UUID
    questionnaire_name: str
    rules: str
    official: str
    campaign: int
    campaign_name: str
    closes_at: datetime
    term: str
    version: int | None
    visible_from: datetime | None
    reason: str | None

    @property
    def is_released(self) -> bool:
        return self.visible_from is not None and self.visible_from <= timezone.now()


def histories_of(teachers: Collection[int], also: Collection[int] = ()) -> dict[int, list[Past]]:
    """Every released version of these teachers' results, and those in the analyses `also`."""
    released = Q(analysis__run__publication__visible_from__lte=timezone.now())
    rows = TeachingResult.objects.filter(released | Q(analysis__in=also), teacher__in=teachers)
    histories = defaultdict(list)
    for row in rows.values_list(
        *("pk", "teacher", "teaching", "department", "analysis", "n", "exact"),
        *(f"analysis__questionnaire{name}" for name in ("", "__family", "__name")),
        Cast("analysis__rules", TextField()),  # only compared, so not worth parsing
        "analysis__official",
        *(f"analysis__run__campaign{n}" for n in ("", "__name", "__closes_at", "__term__name")),
        *(f"analysis__run__publication__{n}" for n in ("version", "visible_from", "reason")),
    ):
        past = Past._make(row)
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
