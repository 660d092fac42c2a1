"""Exercise 1: a loss function and its derivative.

A loss function says how bad a parameter θ (theta) is. Its derivative says in which
direction the loss increases.

The full lesson is in ex01_loss.md.
Check your work with `grader check ex01`, or `pytest grader -k ex01`.
"""


def J(theta: float) -> float:
    """Return the loss at theta, which is an int or a float.

        J(θ) = (θ − 2.5)² − 1

    For a huge theta, such as 1e200 or -1e200, the square overflows, and Python may
    raise OverflowError. Catch it with try and except, and return float("inf").

    >>> J(0.0)  # 6.25 − 1
    5.25
    >>> J(2.5)
    -1.0
    >>> J(1e200) == float("inf")
    True
    """
    # TODO: return the loss.
    raise NotImplementedError


def dJ(theta: float) -> float:
    """Return the derivative of J at theta, which is an int or a float.

    Differentiate J on paper. Two rules are enough: the derivative of (θ − c)ⁿ is
    n·(θ − c)ⁿ⁻¹, and the derivative of a constant is 0. Your formula must hold for a
    huge theta too, where an estimate from two values of J would not.

    >>> dJ(0.0)  # Negative, so J decreases to the right of 0.
    -5.0
    >>> dJ(2.5)
    0.0
    """
    # TODO: return the derivative.
    raise NotImplementedError


if __name__ == "__main__":
    import grader

    grader.examples()
