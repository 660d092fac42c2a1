# A made-up submission, model-written.
import numpy as np
import matplotlib.pyplot as plt


def J(theta: float) -> float:
    try:
        return (theta - 2.5) ** 2 - 1
    except OverflowError:
        return float("inf")

def dJ(theta):
    return theta - 2.5

def gradient_descent(
    initial_theta: float, eta: float, n_iters: int = 10_000, epsilon: float = 1e-8
) -> list[float]:
    history = [initial_theta]
    for _ in range(n_iters):
        last = history[-1]
        history.append(last - eta * dJ(last))
        if abs(J(history[-1]) - J(last)) < epsilon:
            break
    return history
