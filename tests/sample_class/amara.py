# A made-up submission, model-written.
import numpy as np
import matplotlib.pyplot as plt


def J(x):
    try:
        return (x - 2.5) ** 2 - 1.
    except:
        return float('inf')

def dJ(x):
    return 2 * x - 5

theta_history = []

def gradient_descent(initial_theta, eta, n_iters=1e4, epsilon=1e-8):
    theta = initial_theta
    i_iter = 0
    theta_history.append(initial_theta)
    while i_iter < n_iters:
        gradient = dJ(theta)
        last_theta = theta
        theta = theta - eta * gradient
        theta_history.append(theta)
        if abs(J(theta) - J(last_theta)) < epsilon:
            break
        i_iter += 1

def add_bias(X: np.ndarray) -> np.ndarray:
    return np.column_stack([np.ones(len(X)), X])

def predict(X_b: np.ndarray, theta: np.ndarray) -> np.ndarray:
    return X_b @ theta

def mse(X_b: np.ndarray, y: np.ndarray, theta: np.ndarray) -> float:
    return float(np.mean((predict(X_b, theta) - y) ** 2))

def mse_gradient(X_b: np.ndarray, y: np.ndarray, theta: np.ndarray) -> np.ndarray:
    return 2 / len(X_b) * (X_b.T @ (predict(X_b, theta) - y))

def gradient_wb(X: np.ndarray, y: np.ndarray, w: np.ndarray, b: float) -> tuple[np.ndarray, float]:
    errors = X @ w + b - y
    return 2 / len(X) * (X.T @ errors), float(2 * np.mean(errors))

def normal_equation(X_b: np.ndarray, y: np.ndarray) -> np.ndarray:
    return np.linalg.solve(X_b.T @ X_b, X_b.T @ y)

def batch_gradient_descent(
    X_b: np.ndarray, y: np.ndarray, theta: np.ndarray, eta: float = 0.1, n_iters: int = 1000
) -> np.ndarray:
    for _ in range(n_iters):
        # Not -=, which would change the caller's array.
        theta = theta - eta * mse_gradient(X_b, y, theta)
    return theta
