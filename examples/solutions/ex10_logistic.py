"""Exercise 10: regularized logistic regression."""

import numpy as np


def sigmoid(z):
    return 1 / (1 + np.exp(-z))


def logistic_loss(X_b, y, theta, penalty):
    probabilities = sigmoid(X_b @ theta)
    log_likelihoods = y * np.log(probabilities) + (1 - y) * np.log(1 - probabilities)
    return -np.mean(log_likelihoods) + penalty / 2 * np.sum(theta[1:] ** 2)


def logistic_gradient(X_b, y, theta, penalty):
    gradient = X_b.T @ (sigmoid(X_b @ theta) - y) / len(y)
    gradient[1:] += penalty * theta[1:]
    return gradient
