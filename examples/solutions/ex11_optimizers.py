"""Exercise 11: momentum and Adam."""

import numpy as np


def momentum_descent(compute_gradient, theta, eta, beta, n_iters):
    velocity = np.zeros(len(theta))
    for _ in range(n_iters):
        gradient = compute_gradient(theta)
        velocity = beta * velocity + gradient
        theta = theta - eta * velocity
    return theta


def adam_step(theta, gradient, m, v, t, eta):
    beta_1, beta_2, epsilon = 0.9, 0.999, 1e-8
    m = beta_1 * m + (1 - beta_1) * gradient
    v = beta_2 * v + (1 - beta_2) * gradient**2
    corrected_m = m / (1 - beta_1**t)
    corrected_v = v / (1 - beta_2**t)
    theta = theta - eta * corrected_m / (np.sqrt(corrected_v) + epsilon)
    return theta, m, v
