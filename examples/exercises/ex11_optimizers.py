"""Exercise 11: momentum and Adam.

The full lesson is in ex11_optimizers.md.
Check your work with `grader check ex11`.
"""

import numpy as np


def momentum_descent(compute_gradient, theta, eta, beta, n_iters):
    """Run n_iters iterations of gradient descent with momentum, and return the last theta.

        new velocity = β · velocity + gradient      new θ = θ − η · new velocity

    >>> momentum_descent(lambda v: 2 * v, np.array([1.0]), 0.1, 0.5, 2)
    [0.54]
    """
    velocity = np.zeros(len(theta))
    for _ in range(n_iters):
        gradient = compute_gradient(theta)
        # TODO: update velocity, and then theta.
        ...
    return theta


def adam_step(theta, gradient, m, v, t, eta):
    """Return the tuple (theta, m, v) after iteration number t of Adam. t starts at 1.

        new m = β₁ m + (1 − β₁) gradient       m̂ = new m / (1 − β₁ᵗ)
        new v = β₂ v + (1 − β₂) gradient²      v̂ = new v / (1 − β₂ᵗ)
        new θ = θ − η m̂ / (√v̂ + ε)

    All three results are NumPy arrays.

    >>> adam_step(np.array([1.0]), np.array([2.0]), np.zeros(1), np.zeros(1), 1, 0.1)
    ([0.900], [0.2], [0.004])
    """
    beta_1, beta_2, epsilon = 0.9, 0.999, 1e-8
    m = beta_1 * m + (1 - beta_1) * gradient
    # TODO: update v, correct both averages, and update theta.
    ...
    return theta, m, v
