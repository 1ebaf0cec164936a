"""Made-up studies for the engine's tests."""

import numpy as np

from models_engine import Indicator, ModelSettings, Rules, Study, score_study
from models_engine.scales import FIVE_GRADE, MISSING

NA = np.nan
NO_LEARNERS = ModelSettings(learners=False)


def flat(count):
    return tuple(Indicator(f"Q{j + 1}") for j in range(count))


def group(code, *children):
    return Indicator(code, tuple(Indicator(c) if isinstance(c, str) else c for c in children))


def study_of(*teachings, scale=FIVE_GRADE, indicators=None, **more):
    """Each teaching is a list of ballots, in points."""
    answers = np.array([ballot for ballots in teachings for ballot in ballots], dtype=float)
    subject = np.repeat(np.arange(len(teachings)), [len(ballots) for ballots in teachings])
    indicators = indicators or flat(answers.shape[1])
    return Study(scale, indicators, answers, subject, len(teachings), **more)


def unanimous(*scores, ballots=5, **more):
    return study_of(*([[score]] * ballots for score in scores), **more)


def term(seed=0, teachings=30, ballots=400, items=4, missing=0.05):
    """Top-heavy answer codes with an overall item; two teachings to a teacher."""
    rng = np.random.default_rng(seed)
    subject = rng.integers(teachings, size=ballots)
    mood = rng.normal(3, 0.5, teachings)[subject] + rng.normal(0, 0.5, ballots)
    codes = (mood[:, None] + rng.normal(0, 0.5, (ballots, items + 1))).round().clip(0, 4)
    codes = np.where(rng.random(codes.shape) < missing, MISSING, codes).astype(np.uint8)
    each = np.arange(teachings)
    return Study(
        FIVE_GRADE, flat(items), codes[:, 1:], subject, teachings, codes[:, 0], each // 2, each % 3
    )


def quick(study, **rules):
    return score_study(study, Rules(**rules), NO_LEARNERS)


def everything(result):
    return result.subjects.rows(), result.account, result.trained


def codes(result):
    return [note["code"] for note in result.account["notes"]]
