"""From a closed campaign's boxes and named ratings to the engine's input."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

import models_engine as engine
from evaluation.scoring.models import Run
from evaluation.scoring.rules import engine_tree, named_rules
from models_engine.arrays import Array, Floats, Ints, ratio
from models_engine.scales import Scale
from surveys.campaigns.models import RaterGroup
from surveys.indicators.models import Questionnaire

NAMED_GROUPS = (RaterGroup.SUPERVISOR, RaterGroup.PEER, RaterGroup.SELF)


class Subject(NamedTuple):
    """A teaching and its box's counts."""

    teaching: int
    teacher: int
    department: int
    n: int
    invited: int


@dataclass(frozen=True, eq=False)
class Loaded:
    study: engine.Study
    subjects: list[Subject]  # the study's, in its order
    voided: list[Subject]
    rater_counts: Ints  # (S, R)


def load_study(run: Run, questionnaire: Questionnaire, rules: engine.Rules) -> Loaded:
    layout = questionnaire.layout
    boxes = run.campaign.boxes.filter(questionnaire=questionnaire).order_by("teaching_id")
    subjects: list[Subject] = []
    voided: list[Subject] = []
    for teaching, teacher, department, n, invited, imported in boxes.values_list(
        "teaching_id",
        "teaching__teacher_id",
        "teaching__section__department_id",
        "ballots",
        "invited",
        "imported",
    ):
        subject = Subject(teaching, teacher, department, n, 0 if imported else invited)
        (voided if str(teaching) in run.voided else subjects).append(subject)

    # The answers of a withheld or voided teaching never leave the database.
    readable = boxes.filter(ballots__gte=rules.threshold)
    packed = dict(
        readable.exclude(teaching__in=[s.teaching for s in voided]).values_list(
            "teaching", "answers"
        )
    )
    place = {s.teaching: at for at, s in enumerate(subjects) if s.teaching in packed}
    codes = _unpack([packed[teaching] for teaching in place], len(layout.questions))
    _, teachers, departments, sizes, invitations = np.array(subjects, dtype=int).reshape(-1, 5).T
    loaded = np.array(list(place.values()), dtype=int)

    scores, counts = _named_scores(run, place, len(subjects), layout.scale, rules)
    present = np.flatnonzero(counts.any(axis=0))
    supervisors = scores[:, NAMED_GROUPS.index(RaterGroup.SUPERVISOR)]
    study = engine.Study(
        scale=layout.scale,
        indicators=engine_tree(layout.indicators),
        answers=codes[:, : len(layout.items)],
        subject=np.repeat(loaded, sizes[loaded]),
        n_subjects=len(subjects),
        overall=codes[:, -1] if layout.overall else None,
        teacher=teachers,
        department=departments,
        invited=invitations,
        label=None if layout.overall else supervisors,
        raters=tuple(
            engine.RaterGroup(NAMED_GROUPS[g].value, layout.scale, scores[:, g]) for g in present
        ),
    )
    return Loaded(study, subjects, voided, counts[:, present])


def _unpack(packed: Sequence[bytes | memoryview], width: int) -> Array:
    return np.frombuffer(b"".join(packed), dtype=np.uint8).reshape(-1, width)


def _named_scores(
    run: Run, place: dict[int, int], size: int, scale: Scale, rules: engine.Rules
) -> tuple[Floats, Ints]:
    """Each named group's mean on the students' scale, and its number of ratings: both (S, 3)."""
    ratings = defaultdict(list)
    submitted = run.campaign.assignments.exclude(submitted_at=None).order_by("pk")
    for questionnaire_id, teaching, group, answers in submitted.values_list(
        "questionnaire", "teaching", "group", "answers"
    ):
        if teaching in place:
            ratings[questionnaire_id].append((place[teaching], NAMED_GROUPS.index(group), answers))

    totals = np.zeros((size, len(NAMED_GROUPS)))
    counts = np.zeros(totals.shape, dtype=np.int64)
    for questionnaire in Questionnaire.objects.filter(pk__in=ratings).order_by("pk"):
        layout, own = questionnaire.layout, named_rules(run.policy, questionnaire)
        rows, groups, packed = zip(*ratings[questionnaire.pk], strict=True)
        codes = _unpack(packed, len(layout.questions))[:, : len(layout.items)]
        scores = engine.score_rating(layout.scale, engine_tree(layout.indicators), codes, own)
        total, count = np.zeros_like(totals), np.zeros_like(counts)
        np.add.at(total, (rows, groups), np.nan_to_num(scores))
        np.add.at(count, (rows, groups), ~np.isnan(scores))
        means = ratio(total, count)
        if layout.scale != scale:
            means = engine.convert_score(means, _graded(layout.scale, own), _graded(scale, rules))
        totals += np.nan_to_num(means) * count
        counts += count
    return np.clip(ratio(totals, counts), scale.lowest, scale.highest), counts


def _graded(scale: Scale, rules: engine.Rules) -> Scale:
    return replace(scale, cutoffs=rules.cutoffs or scale.cutoffs)
