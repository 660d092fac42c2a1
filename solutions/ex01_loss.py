"""Exercise 1: a loss function and its derivative."""


def J(theta: float) -> float:
    try:
        return (theta - 2.5) ** 2 - 1
    except OverflowError:
        return float("inf")


def dJ(theta: float) -> float:
    return 2 * (theta - 2.5)
