"""Exercise 4: the normal equation.

At the minimum, the gradient is zero. For linear regression, that condition is a system
of linear equations, which has a closed-form solution.

The full lesson is in ex04_normal_equation.md.
Check your work with `grader check ex04`, or `pytest grader -k ex04`.
"""

import numpy as np


def normal_equation(X_b: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Return the theta with the smallest mean squared error. It is the solution of:

        (X_bᵀ X_b) θ = X_bᵀ y

    X_b has shape (m, n + 1), and already has its column of ones. y has shape (m,), and
    the result (n + 1,). There is always exactly one best theta. You may use inv, solve,
    pinv or lstsq from np.linalg. lstsq returns a tuple, whose first element is theta.
    Integer arrays must work too. Do not modify the arguments.

    >>> X_b, y = np.array([[1.0, 1.0], [1.0, 2.0]]), np.array([3.0, 5.0])
    >>> normal_equation(X_b, y)  # The line 1 + 2x.
    [1, 2]
    """
    # TODO: solve the normal equation for theta.
    raise NotImplementedError


if __name__ == "__main__":
    import grader

    grader.examples()
