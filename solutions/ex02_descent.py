"""Exercise 2: gradient descent."""

from ex01_loss import J, dJ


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
