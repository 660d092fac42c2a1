from ex01_loss import J, dJ


def gradient_descent(initial_theta, eta, n_iters=10_000, epsilon=1e-8):
    theta = initial_theta
    history = [theta]
    i = 0
    while i < n_iters:
        last = theta
        theta = theta - eta * dJ(theta)
        history.append(theta)
        if abs(J(theta) - J(last)) < epsilon:
            break
    return history
