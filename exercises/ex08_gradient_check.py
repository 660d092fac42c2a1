"""Exercise 8: gradient checking.

A gradient with a mistake often still reduces the loss. To find the mistake, estimate
each partial derivative from two values of the loss, and compare. This exercise's plot
does that for your mse_gradient.

The full lesson is in ex08_gradient_check.md.
Check your work with `grader check ex08`, or `pytest grader -k ex08`.
"""

from collections.abc import Callable

import numpy as np


def numerical_gradient(
    f: Callable[[np.ndarray], float], theta: np.ndarray, h: float = 1e-5
) -> np.ndarray:
    """Return the central difference of f for each element of theta.

        element j = (f(θ with h added to θⱼ) − f(θ with h subtracted from θⱼ)) / (2h)

    f takes a 1-D array, and returns one number. theta and the result are 1-D arrays of
    the same length. Use the h that you are given, even a large one, and keep the
    default above. An integer theta must work too. Do not modify theta.

    >>> numerical_gradient(lambda v: v[0] ** 3, np.array([2.0]), 1.0)  # (27 − 1) / 2
    [13]
    >>> numerical_gradient(lambda v: v[0] ** 2 * v[1], np.array([3, 2]))
    [12.000, 9.000]
    """
    # TODO: compute one central difference for each element.
    raise NotImplementedError


if __name__ == "__main__":
    import grader

    grader.examples()
