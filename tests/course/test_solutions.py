"""The reference solutions, against published results and mathematical identities."""

import math
from types import SimpleNamespace
from typing import NamedTuple

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from matplotlib.figure import Figure
from numpy.testing import assert_allclose

from tests.helpers import EXERCISE_NAMES, ROOT, build_script, run_module


class Dataset(NamedTuple):
    """A linear regression problem, and parameters from which to start."""

    features: np.ndarray
    design_matrix: np.ndarray  # The features, after a column of ones.
    targets: np.ndarray
    theta: np.ndarray


def load_solutions():
    namespace = {}
    exec(f"from collections.abc import Callable\n{build_script()}", namespace)
    return SimpleNamespace(**namespace)


def build_published_dataset():
    random = np.random.RandomState(42)
    features = 2 * random.rand(100, 1)
    return Dataset(
        features=features,
        design_matrix=np.c_[np.ones(100), features],
        targets=4 + 3 * features[:, 0] + random.randn(100),
        theta=np.zeros(2),
    )


def build_random_dataset(seed):
    random = np.random.default_rng(seed)
    features = random.normal(size=(30, 3))
    return Dataset(
        features=features,
        design_matrix=solutions.add_bias(features),
        targets=random.normal(size=30),
        theta=random.normal(size=4),
    )


def run_batch_descent(dataset, eta, *args):
    return solutions.batch_gradient_descent(
        dataset.design_matrix, dataset.targets, dataset.theta.copy(), eta, *args
    )


solutions = load_solutions()
PUBLISHED = build_published_dataset()
PUBLISHED_THETA = [4.21509616, 2.77011339]
SEEDS = st.integers(0, 2**32 - 1)


@pytest.mark.parametrize(
    ("eta", "length"), [(0.1, 46), (0.01, 424), (0.001, 3682), (0.8, 22), (1.0, 2), (1.1, 10001)]
)
def test_descent_history_has_published_length(eta, length):
    assert len(solutions.gradient_descent(0, eta)) == length


def test_descent_converges_to_published_minimum():
    theta = solutions.gradient_descent(0, 0.1)[-1]
    assert theta == pytest.approx(2.499891109642585, rel=1e-14)
    assert solutions.J(theta) == pytest.approx(-0.99999998814289, rel=1e-14)


def test_descent_stops_when_loss_is_unchanged():
    assert solutions.gradient_descent(0, 1.0) == [0, 5]


def test_descent_stops_at_iteration_limit():
    assert len(solutions.gradient_descent(0, 1.1, 10)) == 11


def test_diverging_descent_overflows_without_raising():
    history = solutions.gradient_descent(0, 1.1)
    assert [solutions.J(theta) for theta in history].index(math.inf) == 1942
    assert list(map(math.isnan, history)).index(True) == 3886


def test_normal_equation_gives_published_parameters_and_predictions():
    theta = solutions.normal_equation(PUBLISHED.design_matrix, PUBLISHED.targets)
    assert_allclose(theta, PUBLISHED_THETA, atol=1e-8)
    assert_allclose(solutions.predict(np.array([[1, 0], [1, 2]]), theta), [4.21509616, 9.75532293])


def test_batch_descent_converges_lags_or_diverges_by_learning_rate():
    assert_allclose(run_batch_descent(PUBLISHED, 0.1, 1000), PUBLISHED_THETA, atol=1e-8)
    assert 1e-4 < abs(run_batch_descent(PUBLISHED, 0.02, 1000) - PUBLISHED_THETA).max() < 5e-3
    assert abs(run_batch_descent(PUBLISHED, 0.5, 1000)).max() > 1e20


def test_max_learning_rate_of_published_dataset():
    assert solutions.max_learning_rate(PUBLISHED.design_matrix) == pytest.approx(0.484255, abs=1e-6)


def test_stochastic_descent_gives_published_parameters():
    random = np.random.RandomState(42)
    initial_theta = random.randn(2)
    orders = [np.array([random.randint(100) for _ in range(100)]) for _ in range(50)]
    theta = solutions.stochastic_gradient_descent(
        PUBLISHED.design_matrix, PUBLISHED.targets, initial_theta, orders
    )
    assert_allclose(theta, [4.21076011, 2.74856079], atol=1e-8)


def test_minibatch_descent_gives_published_parameters():
    random = np.random.RandomState(42)
    initial_theta = random.randn(2)
    orders = [random.permutation(100) for _ in range(50)]
    theta = solutions.minibatch_gradient_descent(
        PUBLISHED.design_matrix, PUBLISHED.targets, initial_theta, orders, 20, 200, 1001
    )
    assert_allclose(theta, [4.25214635, 2.7896408], atol=1e-8)


@given(st.floats(-100, 100))
def test_derivative_equals_central_difference_of_loss(theta):
    central_difference = (solutions.J(theta + 1) - solutions.J(theta - 1)) / 2
    assert solutions.dJ(theta) == pytest.approx(central_difference, abs=1e-9)


@given(SEEDS)
def test_analytic_and_numerical_gradients_agree(seed):
    features, design_matrix, targets, theta = build_random_dataset(seed)
    expected = solutions.mse_gradient(design_matrix, targets, theta)
    numerical_gradient = solutions.numerical_gradient(
        lambda point: solutions.mse(design_matrix, targets, point), theta
    )
    dw, db = solutions.gradient_wb(features, targets, theta[1:], theta[0])
    assert_allclose(numerical_gradient, expected, atol=1e-7)
    assert_allclose(np.r_[db, dw], expected, atol=1e-7)


@given(SEEDS)
def test_batch_descent_converges_only_below_max_learning_rate(seed):
    dataset = build_random_dataset(seed)
    expected = solutions.normal_equation(dataset.design_matrix, dataset.targets)
    max_eta = solutions.max_learning_rate(dataset.design_matrix)
    assert_allclose(run_batch_descent(dataset, 0.9 * max_eta), expected, rtol=0, atol=1e-8)
    assert abs(run_batch_descent(dataset, 1.1 * max_eta)).max() > 1e9


@given(SEEDS)
def test_unscale_inverts_standardize(seed):
    features, design_matrix, _, theta = build_random_dataset(seed)
    scaled_features, mean, std = solutions.standardize(features)
    expected = solutions.add_bias(scaled_features) @ theta
    assert_allclose(design_matrix @ solutions.unscale(theta, mean, std), expected)


def test_plot_returns_the_iterations_that_it_draws():
    axes = Figure().subplots()
    history = solutions.plot_gradient_descent(
        PUBLISHED.features, PUBLISHED.targets, np.zeros(2), 0.1, 3, axes
    )
    assert_allclose(history[-1], run_batch_descent(PUBLISHED, 0.1, 3))
    assert len(axes.lines) + len(axes.collections) == 4


@pytest.mark.parametrize("name", EXERCISE_NAMES)
def test_stub_runs_as_a_script(name, monkeypatch):
    monkeypatch.setenv("MPLBACKEND", "Agg")
    process = run_module(name, cwd=ROOT / "exercises")
    assert process.returncode == 0, process.stderr
    assert "TODO" in process.stdout
