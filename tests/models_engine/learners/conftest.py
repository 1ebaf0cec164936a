import numpy as np
import pytest


@pytest.fixture
def ratings():
    """400 made-up rows of 6 correlated items on 1–5, and an overall rating led by item 0."""
    rng = np.random.default_rng(0)
    X = np.clip(3.5 + 0.7 * rng.normal(size=(400, 1)) + 0.4 * rng.normal(size=(400, 6)), 1, 5)
    return X, 0.7 * X[:, 0] + 0.3 * X[:, 1] + rng.normal(0, 0.05, 400)


@pytest.fixture(scope="session")
def class_means(shared_data):
    """The other 14 items, and Q11, which appears to be the overall rating."""
    table = np.loadtxt(shared_data / "class-means.csv", delimiter=",", skiprows=1, encoding="utf-8")
    return table[:, 2:], table[:, 1]
