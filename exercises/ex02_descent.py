"""Exercise 2: gradient descent.

Each iteration moves θ in the direction in which the loss decreases. The learning rate
η (eta) decides whether that converges, and how fast:

    eta                           0.1   0.01   0.001   0.8   1.0     1.1
    len(history), from θ = 0       46    424    3682    22     2   10001

At 1.0 the first iteration goes from 0 to 5, where the loss is the same, so the loop
stops there. That is the expected result.

The full lesson is in ex02_descent.md.
Check your work with `grader check ex02`, or `pytest grader -k ex02`.
"""

from ex01_loss import J, dJ


def gradient_descent(
    initial_theta: float, eta: float, n_iters: int = 10_000, epsilon: float = 1e-8
) -> list[float]:
    """Minimize J, and return the history: a list of initial_theta, then every new theta.

        new θ = θ − η · dJ(θ)

    Stop after the first iteration that changes J by less than epsilon, up or down, or
    after n_iters iterations (perhaps 0), and for no other reason. The last theta is in
    the history, so it has at most n_iters + 1 elements. Keep the defaults above.

    If eta is too large, J overflows to inf, and its change, inf − inf, is nan. Continue
    to the iteration limit, with no exception. Any <, > or >= with nan is False, so "stop
    if the change is small" continues, but "continue while it is large" stops.

    >>> gradient_descent(0, 0.1, 2)  # 0 − 0.1 · (−5) = 0.5, then 0.5 − 0.1 · (−4)
    [0, 0.5, 0.9]
    >>> len(gradient_descent(0, 0.1))
    46
    """
    # TODO: update theta in a loop, record each value, and return the history.
    raise NotImplementedError


if __name__ == "__main__":
    import grader

    grader.examples()
