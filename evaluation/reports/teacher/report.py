"""A teaching's report as plain data in one language. The page, the PDF and the API show this.

Figures are rounded as shown. There is no rank, no colleague's figure and no student's ballot.
"""

from dataclasses import dataclass, field
from datetime import datetime


@dataclass(frozen=True)
class Band:
    """A grade and the scores that earn it."""

    grade: str
    lowest: float
    highest: float


@dataclass(frozen=True)
class Reference:
    """The mean of a department or of the university, on the same questionnaire."""

    name: str
    score: float
    verdict: str  # "above", "below" or "indistinguishable"


@dataclass(frozen=True)
class ItemFigures:
    code: str
    name: str
    group: str  # the name of its top-level group, if any
    counts: list[int]  # one for each of `Figures.options`
    unanswered: int
    mean: float | None
    references: list[float | None]  # one for each of `Figures.references`
    weight: float
    contribution: float
    headroom: float  # what the weighted score would gain if every answer were the best


@dataclass(frozen=True)
class GroupFigures:
    name: str
    score: float | None
    references: list[float | None]  # one for each of `Figures.references`


@dataclass(frozen=True)
class RaterFigures:
    group: str
    name: str
    ratings: int
    score: float | None  # on the students' scale
    share: float
    contribution: float


@dataclass(frozen=True)
class Step:
    code: str  # one of `models_engine.result.STEPS`
    description: str
    change: float
    total: float


@dataclass(frozen=True)
class Tier:
    number: int  # 1 is best
    of: int
    grade: str  # that its mean score would earn


@dataclass(frozen=True)
class Figures:
    """What only a scored teaching has."""

    score: float
    low: float | None
    high: float | None
    lowest: float  # the scale's ends
    highest: float
    grade: str  # blank if none was given
    borderline: bool
    capped: bool  # a quota lowered the grade
    grading: list[str]  # sentences that lead from the score to the grade
    bands: list[Band]  # best first
    references: list[Reference]  # nearest first
    one_answer: int
    left_out: int  # ballots that the rules excluded or trimmed
    overall: float | None
    options: list[str]  # best first
    items: list[ItemFigures]
    groups: list[GroupFigures]
    strengths: list[ItemFigures]
    improvements: list[ItemFigures]
    raters: list[RaterFigures]  # students first
    tier: Tier | None
    weighting: str
    working: list[Step]


@dataclass(frozen=True)
class TrendPoint:
    """A teacher's score in one campaign, on one questionnaire."""

    term: str
    campaign: str
    questionnaire: str
    score: float
    scores: list[float]  # of each teaching
    ballots: int
    lowest: float
    highest: float
    change: str  # since the point before: "", "rules" or "questionnaire"


@dataclass(frozen=True)
class Remark:
    """A student's released comment."""

    prompt: str
    text: str
    redacted: bool


@dataclass(frozen=True)
class NamedRating:
    group: str
    rater: str
    given_at: datetime
    mean: float | None  # of its answers, unweighted and on its own scale
    lowest: float
    highest: float
    answers: list[tuple[str, str]]  # question, answer
    comments: list[tuple[str, str]]  # prompt, text


@dataclass(frozen=True)
class Version:
    number: int
    report_id: int
    published_at: datetime
    appeals_until: datetime
    reason: str  # for a correction
    score: float | None


@dataclass(frozen=True)
class Report:
    id: int
    teacher: str
    teacher_number: str
    section: str
    department: str
    term: str
    campaign: str
    questionnaire: str
    policy: str
    policy_change: str
    version: int | None  # None until teachers can read it
    versions: list[Version]  # all that teachers can read, oldest first
    status: str  # a `TeachingResult.Status`
    void_reason: str
    threshold: int
    ballots: int
    invited: int  # 0 if unknown
    response_rate: float | None
    min_response_rate: float
    low_response: bool
    figures: Figures | None
    trend: list[TrendPoint] = field(default_factory=list)
    trend_is_partial: bool = False  # the reader may see only some of the teacher's teachings
    named_ratings: list[NamedRating] = field(default_factory=list)
    comments: list[Remark] = field(default_factory=list)
    reply: str = ""
    replied_at: datetime | None = None
