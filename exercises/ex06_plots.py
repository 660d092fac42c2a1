"""Exercise 6: plotting the descent.

A plot shows whether a descent converges, oscillates or diverges. `ax.plot(xs, ys)`
joins points with a line, and `ax.scatter(xs, ys)` draws them as dots.

The full lesson is in ex06_plots.md.
Check your work with `grader check ex06`, or `pytest grader -k ex06`.
"""

import matplotlib.pyplot as plt
import numpy as np
from ex01_loss import J
from ex03_regression import add_bias, mse_gradient, predict
from matplotlib.axes import Axes


def plot_theta_history(theta_history: list[float], ax: Axes) -> None:
    """Draw the curve of J from θ = -1 to θ = 6, and (θ, J(θ)) for each θ in theta_history.

    The curve needs at least 8 evenly spaced points, and looks smoother with more:
    np.linspace(-1, 6, 141) makes 141. Your J may take only one number at a time.
    Integers must work too. Do not modify theta_history.

    Draw on ax, a matplotlib Axes, with ax.plot or ax.scatter, or with the same calls
    on plt. Only positions are graded: colors, markers, labels and extra marks are not.

    >>> plot_theta_history([0, 0.5], plt.subplots()[1])  # Marks (0, 5.25) and (0.5, 3.0).
    """
    # TODO: draw the curve, then the history.
    raise NotImplementedError


def plot_gradient_descent(
    X: np.ndarray, y: np.ndarray, theta: np.ndarray, eta: float, n_iters: int, ax: Axes
) -> list[np.ndarray]:
    """Draw the data, run batch gradient descent, and draw the line before each update.

    X has shape (m, 1), with no column of ones, and y has shape (m,). theta is (bias,
    weight), and its line is bias + weight · x, over any range of x. Return a list of the
    n_iters thetas that follow the updates. So the initial theta is drawn but not
    returned, and the last theta is returned but need not be drawn.
    Integer arrays must work too. Do not modify the arguments.

    Draw on ax, a matplotlib Axes, with ax.plot or ax.scatter, or with the same calls
    on plt. Only positions are graded: colors, markers, labels and extra marks are not.

    This draws the points (1, 3) and (2, 5), and the line 1 + x:

    >>> X, y = np.array([[1.0], [2.0]]), np.array([3.0, 5.0])
    >>> plot_gradient_descent(X, y, np.array([1.0, 1.0]), 0.1, 1, plt.subplots()[1])
    [[1.3, 1.5]]
    """
    # TODO: draw the data. Then, n_iters times, draw the line and update theta.
    raise NotImplementedError


if __name__ == "__main__":
    import grader

    grader.examples()
    plt.show()
