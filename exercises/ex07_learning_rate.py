"""Exercise 7: the learning rate and feature scaling.

The highest curvature of the loss limits the learning rate. With badly scaled features,
every safe rate is too slow. So standardize the features, train at about half of the
maximum learning rate, and convert the result back. When all three functions are
correct, a final check, worth no points, runs them together.

The full lesson is in ex07_learning_rate.md.
Check your work with `grader check ex07`, or `pytest grader -k ex07`.
"""

import numpy as np


def max_learning_rate(X_b: np.ndarray) -> float:
    """Return the learning rate above which batch gradient descent on X_b diverges.

        H = (2/m) X_bᵀ X_b      limit = 2 / (the largest eigenvalue of H)

    X_b has shape (m, n + 1). The Hessian H is symmetric, so np.linalg.eigvalsh gives its
    eigenvalues. Integer arrays must work too. Do not modify X_b.

    >>> max_learning_rate(np.array([[1.0, 2.0], [1.0, -2.0]]))  # H is [[2, 0], [0, 8]].
    0.25
    """
    # TODO: return the limit.
    raise NotImplementedError


def standardize(X: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return (X_scaled, mean, std). Each scaled column has mean 0 and standard deviation 1.

        scaled x = (x − μ) / σ      μ = (1/m) Σ x      σ = √((1/m) Σ (x − μ)²)

    X and X_scaled have shape (m, n). mean and std have shape (n,): the μ and σ of each
    column. No column is constant, so σ is never 0. It may be tiny, so add nothing to it.
    Integer arrays must work too. Do not modify X.

    >>> standardize(np.array([[10.0], [30.0]]))
    ([[-1], [1]], [20], [10])
    >>> standardize(np.array([[0.0], [0.0], [3.0]]))[2]  # √((1 + 1 + 4) / 3)
    [1.414]
    """
    # TODO: scale each column, and return all three results.
    raise NotImplementedError


def unscale(theta: np.ndarray, mean: np.ndarray, std: np.ndarray) -> np.ndarray:
    """Convert a theta for standardized features to the theta for the raw features.

    Both must make the same predictions. Expanding θ₀ + Σ θⱼ (xⱼ − μⱼ) / σⱼ gives:

        raw weight j = θⱼ / σⱼ      raw bias = θ₀ − Σ θⱼ μⱼ / σⱼ

    theta and the result have shape (n + 1,), with the bias first. mean and std have
    shape (n,). np.hstack joins a number and a 1-D array.
    Integer arrays must work too. Do not modify the arguments.

    >>> unscale(np.array([5.0, 2.0]), np.array([20.0]), np.array([10.0]))
    [1, 0.2]
    """
    # TODO: return the raw bias, followed by the raw weights.
    raise NotImplementedError


if __name__ == "__main__":
    import grader

    grader.examples()
