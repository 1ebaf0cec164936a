import numpy as np
import pytest
from scipy.special import expit

from models_engine.learners.network import Network, Samples, with_bias
from models_engine.learners.trainers import Objective

pytestmark = pytest.mark.parametrize("activation", ["tanh", "sigmoid"])


def problem(activation, rows=40):
    rng = np.random.default_rng(1)
    network = Network(3, 4, activation)
    y = rng.uniform(0.2, 0.9, rows)
    samples = Samples(with_bias(rng.normal(size=(rows, 3))), y, y**-2 / rows)
    return network, samples, rng.uniform(-1, 1, network.size)


def central_differences(function, weights):
    steps = np.eye(len(weights)) * 1e-6
    return np.array([function(weights + step) - function(weights - step) for step in steps]) / 2e-6


def test_output_is_the_textbook_formula(activation):
    network, samples, weights = problem(activation)
    sums = weights[:16].reshape(4, 4) @ samples.inputs
    if activation == "tanh":
        expected = weights[16:20] @ np.tanh(sums) + weights[20]
    else:
        expected = expit(weights[16:20] @ expit(sums) + weights[20])
    assert network.forward(weights, samples.inputs)[1] == pytest.approx(expected, abs=1e-12)


@pytest.mark.parametrize("rows", [1, 40, 20_000])
def test_gradient_matches_central_differences(activation, rows):
    network, samples, weights = problem(activation, rows)
    objective = Objective(network, samples, np.linspace(0, 0.1, network.size))
    loss, gradient = objective.value_and_gradient(weights)
    assert loss == pytest.approx(objective.value(weights))
    assert gradient == pytest.approx(central_differences(objective.value, weights), abs=1e-7)


def test_single_precision_gradient_agrees_with_double(activation):
    network, samples, weights = problem(activation)
    single = Samples(*(part.astype(np.float32) for part in vars(samples).values()))
    assert network.loss_and_gradient(weights, single)[1] == pytest.approx(
        network.loss_and_gradient(weights, samples)[1], abs=1e-5
    )


def test_jacobian_matches_central_differences(activation):
    network, samples, weights = problem(activation)
    expected = central_differences(lambda at: network.forward(at, samples.inputs)[1], weights)
    assert network.jacobian(weights, samples.inputs) == pytest.approx(expected, abs=1e-8)


def test_a_population_is_judged_as_its_individuals_are(activation):
    network, samples, _ = problem(activation, 3000)
    population = np.random.default_rng(2).normal(size=(50, network.size))
    expected = [network.loss_and_gradient(each, samples)[0] for each in population]
    assert network.losses(population, samples) == pytest.approx(expected)


def test_drawn_batches_estimate_the_whole_loss(activation):
    network, samples, weights = problem(activation, 3000)
    rng = np.random.default_rng(3)
    estimates = [network.losses(weights[None], samples.draw(200, rng)) for _ in range(200)]
    assert np.mean(estimates) == pytest.approx(network.losses(weights[None], samples)[0], rel=0.02)


@pytest.mark.filterwarnings("error")
def test_saturated_neurons_give_finite_gradients(activation):
    network, samples, weights = problem(activation)
    assert np.isfinite(network.loss_and_gradient(weights * 1e4, samples)[1]).all()
