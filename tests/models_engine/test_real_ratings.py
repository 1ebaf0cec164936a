import numpy as np
import pandas as pd
from pytest import approx
from scipy.special import stdtrit

from models_engine import Study, score_study
from models_engine.scales import FIVE_GRADE
from tests.models_engine.studies import flat, quick


def test_turkiye_agrees_with_a_separate_calculation(shared_data):
    frame = pd.read_csv(shared_data / "turkiye.csv")
    answers, teaching = frame.filter(regex=r"^Q\d"), frame.groupby(["instr", "class"]).ngroup()
    teacher = frame.instr.groupby(teaching).first().to_numpy()
    study = Study(FIVE_GRADE, flat(28), answers.to_numpy(), teaching.to_numpy(), teacher=teacher)
    result = score_study(study)

    scaled = (answers.groupby(teaching).mean() - 1) / 4 + 0.0001
    p = scaled / scaled.sum()
    g = 1 + (p * np.log(p)).sum() / np.log(14)
    weights = (g / g.mean()).clip(0.5, 2).pipe(lambda w: w / w.sum())
    scores = (answers @ weights).groupby(teaching)
    df = scores.size() - 1
    pooled = (scores.var() * df).sum() / df.sum()
    se = np.sqrt((30 * pooled + df * scores.var()) / (30 + df) / scores.size())
    low = scores.mean() - stdtrit(30 + df, 0.975) * se
    assert result.weights == approx(weights.to_numpy(), abs=1e-9)
    assert result.subjects.exact == approx(scores.mean().to_numpy(), abs=1e-9)
    assert result.subjects.low == approx(low.to_numpy(), abs=0.005)

    account, total = result.account, answers.sum(axis=1)
    assert account["counts"]["one_answer"] == (answers.nunique(axis=1) == 1).sum()
    assert account["reliability"]["alpha"] == approx(
        28 / 27 * (1 - answers.var().sum() / total.var())
    )
    assert account["reliability"]["item_total"]["Q1"] == approx(answers.Q1.corr(total - answers.Q1))
    assert (account["training"]["held_out"], account["training"]["folds"]) == ("teacher", 3)


def test_five_ratings_give_honest_intervals_and_better_shrunken_scores(shared_data):
    frame = pd.read_csv(shared_data / "insteval.csv", usecols=["d", "y"])
    frame = frame[frame.groupby("d").y.transform("size") >= 50]
    covered, plain, shrunken = [], [], []
    for seed in range(20):
        shuffled = frame.sample(frac=1, random_state=seed)
        drawn = shuffled.groupby("d").cumcount() < 5
        five, truth = shuffled[drawn], shuffled[~drawn].groupby("d").y.mean().to_numpy()
        lecturer = five.groupby("d").ngroup().to_numpy()
        subjects = quick(Study(FIVE_GRADE, flat(1), five[["y"]].to_numpy(), lecturer)).subjects
        covered.append((subjects.low <= truth) & (truth <= subjects.high))
        plain.append((subjects.weighted - truth) ** 2)
        shrunken.append((subjects.shrunken - truth) ** 2)
    assert 0.92 <= np.mean(covered) <= 0.98
    assert np.mean(shrunken) <= 0.6 * np.mean(plain)
