"""The learners beside scikit-learn, cmaes and MiniSom: `python -m tests.benchmarks.engine`.

Times are process CPU time with one BLAS thread, the best of several turns taken alternately.
Errors are means over the seeds.
"""

import platform
import time
import warnings
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from cmaes import CMA
from minisom import MiniSom
from scipy.special import ndtr
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPRegressor
from threadpoolctl import threadpool_limits

from models_engine.learners.bp import RelativeErrorBP
from models_engine.learners.eda import EdaBP
from models_engine.learners.network import Network, Samples, with_bias
from models_engine.learners.som import AdaptiveSOM

DATA = Path(__file__).resolve().parents[3] / "shared" / "data"
SEEDS = range(5)


@dataclass
class Ratings:
    name: str
    X: np.ndarray
    y: np.ndarray
    centre: float | None = None  # of generated ratings

    def split(self):
        """Every fifth row is held out."""
        test = np.arange(len(self.y)) % 5 == 0
        return self.X[~test], self.y[~test], self.X[test], self.y[test]


def read(name, target, is_item):
    table = np.genfromtxt(DATA / name, delimiter=",", names=True, encoding="utf-8-sig")
    items = [column for column in table.dtype.names if is_item(column) and column != target]
    return Ratings(name, np.column_stack([table[column] for column in items]), table[target])


THEMES, ITEM_NOISE, OVERALL_NOISE = 4, 0.5, 0.3
POINTS = np.arange(1, 6)


def draw_views(count, centre, rng):
    """What students think of each theme, and their overall rating before noise and rounding."""
    general, themes = rng.normal(size=(count, 1)), rng.normal(size=(count, THEMES))
    views = centre + general + 0.45 * themes
    # The worst theme weighs on the overall rating, which makes it non-linear.
    return views, 0.6 * views.mean(axis=1) + 0.4 * views.min(axis=1)


def generated(rows, items, centre):
    """Five-point ballots, no two alike: a general impression, four themes, and noise."""
    rng = np.random.default_rng(1)
    drawn = 2 * rows
    views, overall = draw_views(drawn, centre, rng)
    X = views[:, np.arange(items) % THEMES] + rng.normal(0, ITEM_NOISE, (drawn, items))
    y = overall + rng.normal(0, OVERALL_NOISE, drawn)
    X, y = np.clip(np.round(X), 1, 5), np.clip(np.round(y), 1, 5)
    kept = np.sort(np.unique(X, axis=0, return_index=True)[1])[:rows]
    return Ratings(f"generated {len(kept):,} × {items} around {centre}", X[kept], y[kept], centre)


def best_possible(X, y, centre, draws=200_000):
    """Relative errors of the Bayes predictors for RMS relative error and for MAPE.

    They know the generator and see only X, so no model can do better except by luck.
    """

    def chances(values, noise):
        below = ndtr((POINTS[:-1] + 0.5 - values[..., None]) / noise)
        return np.diff(below, prepend=0, append=1)

    views, overall = draw_views(draws, centre, np.random.default_rng(2))
    logs = np.log(np.maximum(chances(views, ITEM_NOISE), 1e-300)).reshape(draws, -1)
    counts = np.hstack([(X[:, t::THEMES, None] == POINTS).sum(axis=1) for t in range(THEMES)])
    outcomes, posterior = chances(overall, OVERALL_NOISE), []
    for rows in np.array_split(counts, len(counts) // 50 + 1):
        likelihood = rows @ logs.T
        posterior.extend(np.exp(likelihood - likelihood.max(axis=1, keepdims=True)) @ outcomes)
    weighted = np.array(posterior) / POINTS
    for_squares = weighted.sum(axis=1) / (weighted / POINTS).sum(axis=1)
    for_mape = POINTS[(weighted @ np.abs(POINTS[:, None] - POINTS)).argmin(axis=1)]
    return for_squares / y - 1, for_mape / y - 1


def race(*entrants, seeds=SEEDS):
    """For each function of a seed, its best time and its result for every seed."""
    times, results = np.zeros((len(seeds), len(entrants))), [[] for _ in entrants]
    for turn, seed in enumerate(seeds):
        for number, entrant in enumerate(entrants):
            start = time.process_time()
            results[number].append(entrant(seed))
            times[turn, number] = time.process_time() - start
    return list(zip(times.min(axis=0), results, strict=True))


def row(work, data, peer, ours, ratio, target, met):
    verdict = "met" if met else "**missed**"
    print(
        f"| {work} | {data.name} | {peer} | {ours} | {ratio} | {target} | {verdict} |", flush=True
    )


def speed_row(work, data, measure, peer, ours, speed_up, slack):
    """`peer` and `ours` are (seconds, error)."""
    faster, worse = peer[0] / ours[0], ours[1] / peer[1]
    row(
        work,
        data,
        *(f"{seconds * 1000:,.0f} ms, {measure} {error:.4f}" for seconds, error in (peer, ours)),
        f"{faster:.1f}× faster, error {worse - 1:+.1%}",
        f"{speed_up}×; error " + (f"within {slack:.0%}" if slack else "no worse"),
        faster >= speed_up and worse <= 1 + slack,
    )


def back_propagation(data):
    X, y, new_X, new_y = data.split()
    # The peer gets scaled inputs for free; our time includes checking and scaling them.
    Z, new_Z = ((table - X.mean(axis=0)) / X.std(axis=0) for table in (X, new_X))
    tuned = {"activation": "tanh", "solver": "lbfgs", "max_iter": 60, "alpha": 3}
    results = race(
        lambda seed: MLPRegressor(hidden_layer_sizes=(28,), random_state=seed).fit(Z, y),
        lambda seed: MLPRegressor(hidden_layer_sizes=(28,), random_state=seed, **tuned).fit(Z, y),
        lambda seed: RelativeErrorBP(seed=seed, loss="absolute").fit(X, y),
        lambda seed: RelativeErrorBP(seed=seed).fit(X, y),
    )
    errors = [
        np.array([model.predict(table) - new_y for model in models])
        for (_, models), table in zip(results, (new_Z, new_Z, new_X, new_X), strict=True)
    ]
    plain, tuned, ours, _ = (
        (seconds, rms(error)) for (seconds, _), error in zip(results, errors, strict=True)
    )
    speed_row("BP against scikit-learn's defaults", data, "RMSE", plain, ours, 10, 0)
    speed_row("BP against scikit-learn tuned", data, "RMSE", tuned, ours, 2, 0.02)

    theirs, mine = rms(errors[1] / new_y), rms(errors[3] / new_y)
    mape = np.abs(errors[3] / new_y).mean()
    limits = ["", ""]
    if data.centre is not None:
        for_rms, for_mape = best_possible(new_X, new_y, data.centre)
        limits = [
            f"; best possible {rms(for_rms[None]) / theirs - 1:+.1%}",
            f"the best predictor for RMS has {np.abs(for_rms).mean():.2%}; "
            f"the best for MAPE {np.abs(for_mape).mean():.2%}, "
            f"with RMS {rms(for_mape[None]) / theirs - 1:+.1%}",
        ]
    row(
        "Relative-error BP against scikit-learn tuned",
        data,
        f"RMS relative error {theirs:.2%}",
        f"{mine:.2%}, bias {errors[3].mean():+.3f}",
        f"error {mine / theirs - 1:+.1%}{limits[0]}",
        "10% lower",
        mine <= 0.9 * theirs,
    )
    peer = f"MAPE {np.abs(errors[1] / new_y).mean():.2%}"
    row("Relative-error BP's MAPE", data, peer, f"{mape:.2%}", limits[1], "under 10%", mape < 0.1)


def rms(errors):
    return np.sqrt(np.square(errors).mean(axis=1)).mean()


def eda_search(data):
    """Both searches minimise the same network's training error, with no refinement.

    cmaes makes 10,000 evaluations on all rows; ours makes 20,000 on a fifth of them, on average.
    """
    X, y = data.X[:5000], data.y[:5000]
    network = Network(X.shape[1], 5, "tanh")
    # The peer gets z-scores and our own batched float32 network, so only the search differs.
    samples = Samples(
        with_bias(((X - X.mean(axis=0)) / X.std(axis=0)).astype(np.float32)),
        ((y - y.mean()) / y.std()).astype(np.float32),
        np.full(len(y), 1 / len(y), dtype=np.float32),
    )

    def cma(seed):
        search, lowest = CMA(mean=np.zeros(network.size), sigma=0.1, seed=seed), np.inf
        for _ in range(10_000 // search.population_size):
            population = np.array([search.ask() for _ in range(search.population_size)])
            losses = network.losses(population, samples)
            search.tell(list(zip(population, losses, strict=True)))
            lowest = min(lowest, losses.min())
        return 2 * lowest * y.var()

    def eda(seed):
        model = EdaBP(seed=seed, generations=200, refine_steps=0, decay=0)
        return 2 * model.fit(X, y).loss_curve_[-1] * y.var()

    peer, ours = ((seconds, np.mean(mse)) for seconds, mse in race(cma, eda, seeds=range(3)))
    speed_row(f"EDA search, {network.size} weights, against cmaes", data, "MSE", peer, ours, 5, 0)


def eda_accuracy(data):
    X, y, new_X, new_y = data.split()
    [(seconds, models)] = race(lambda seed: EdaBP(seed=seed).fit(X, y))
    accuracy = 1 - np.mean([np.abs(model.predict(new_X) / new_y - 1) for model in models])
    ours = f"{seconds * 1000:.0f} ms, accuracy {accuracy:.2%}"
    row("EDA-BP against its paper", data, "over 95%", ours, "", "over 95%", accuracy > 0.95)


def maps(data):
    X = np.column_stack([data.X, data.y])
    unit = (X - X.min(axis=0)) / np.ptp(X, axis=0)

    def minisom(seed, batch):
        peer = MiniSom(5, 5, unit.shape[1], random_seed=seed)
        peer.random_weights_init(unit)
        if batch:
            peer.train_batch_offline(unit, 20)
        else:
            peer.train(unit, len(unit), random_order=True)
        return peer

    *peers, (seconds, models) = race(
        lambda seed: minisom(seed, batch=False),
        lambda seed: minisom(seed, batch=True),
        lambda seed: AdaptiveSOM(seed=seed).fit(X),
    )
    ours = seconds, np.mean([model.quantisation_error_ for model in models])
    folds = np.mean([model.topographic_error_ for model in models])
    targets = ("one online pass", 3, 0), ("20 batch iterations", 20, 0.02)
    for (seconds, fitted), (name, *target) in zip(peers, targets, strict=True):
        peer = seconds, np.mean([each.quantization_error(unit) for each in fitted])
        theirs = np.mean([each.topographic_error(unit) for each in fitted])
        work = f"SOM against MiniSom, {name} (topographic error {folds:.2f}, peer's {theirs:.2f})"
        speed_row(work, data, "quantisation error", peer, ours, *target)


def main():
    warnings.simplefilter("ignore", ConvergenceWarning)
    ballots, class_means = [generated(5820, 27, 3.5), generated(12_000, 20, 4.5)], None
    if DATA.is_dir():
        ballots.insert(0, read("turkiye.csv", "Q10", lambda column: column.startswith("Q")))
        class_means = read("class-means.csv", "Q11", lambda column: column != "ID")
    else:
        print("The public rating files are not in ../shared/data: generated data only.\n")
    print(f"Python {platform.python_version()}, NumPy {np.__version__}, {platform.machine()}\n")
    print("| Work | Data | Peer | Pingjiao | Ratio | Target | Result |\n" + "|---" * 7 + "|")
    with threadpool_limits(1):
        for benchmark in back_propagation, eda_search, maps:
            for data in ballots:
                benchmark(data)
        if class_means:
            eda_accuracy(class_means)


if __name__ == "__main__":
    main()
