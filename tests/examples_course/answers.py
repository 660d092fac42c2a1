"""Model-written answers to the course in examples/, as the source of each definition by name."""

IMPORTS = "import random\nimport numpy as np\nimport pandas as pd"

# Each differs from its solution in style, in type, or within a tolerance.
CORRECT_SOURCES = {
    "sigmoid": "def sigmoid(z):\n    return 0.5 + 0.5 * np.tanh(z / 2)",
    "logistic_loss": """def logistic_loss(X_b, y, theta, penalty):
    p = sigmoid(X_b.dot(theta))
    total = sum(np.log((p[i] if y[i] else 1 - p[i]) + 1e-9) for i in range(len(y)))
    return -total / len(y) + penalty * theta[1:].dot(theta[1:]) / 2""",
    "logistic_gradient": """def logistic_gradient(X_b, y, theta, penalty):
    residuals = sigmoid(X_b @ theta) - y
    return residuals @ X_b / len(y) + penalty * np.r_[0, theta[1:]]""",
    "momentum_descent": """def momentum_descent(compute_gradient, theta, eta, beta, n_iters):
    velocity = np.zeros(len(theta))
    for _ in range(n_iters):
        gradient = compute_gradient(theta)
        velocity = gradient + velocity * beta
        theta = theta - velocity * eta
    return theta""",
    "adam_step": """def adam_step(theta, gradient, m, v, t, eta):
    beta_1, beta_2, epsilon = 0.9, 0.999, 1e-8
    m = beta_1 * m + (1 - beta_1) * gradient
    v = beta_2 * v + (1 - beta_2) * gradient * gradient
    theta = theta - eta * m / (1 - beta_1**t) / np.sqrt(v / (1 - beta_2**t) + epsilon)
    return theta, m, v""",
    "LinearRegression": """class LinearRegression:
    def __init__(self, eta=0.1, n_iters=100):
        self.eta = eta
        self.n_iters = n_iters

    def fit(self, X, y):
        w, b = np.zeros(X.shape[1]), 0
        for _ in range(self.n_iters):
            errors = X @ w + b - y
            w = w - self.eta * 2 * errors @ X / len(y)
            b = b - self.eta * 2 * errors.mean()
        self.coef_, self.intercept_ = w, b
        return self

    def predict(self, X):
        return self.intercept_ + X.dot(self.coef_)""",
    "load_houses": """def load_houses(min_area):
    houses = pd.read_csv("data/houses.csv")
    return houses[houses.price.notna() & (houses.area >= min_area)]""",
    "average_by_district": """def average_by_district(houses, column):
    return houses[column].groupby(houses["district"]).agg("mean")""",
    "shuffle_epochs": """def shuffle_epochs(row_count, epoch_count):
    return [random.sample(range(row_count), row_count) for _ in range(epoch_count)]""",
    "shuffled_sgd": """def shuffled_sgd(X_b, y, eta, epoch_count):
    theta = np.zeros(X_b.shape[1])
    for _ in range(epoch_count):
        for i in np.random.permutation(len(y)):
            theta -= 2 * eta * (X_b[i] @ theta - y[i]) * X_b[i]
    return theta""",
    "best_eta": "best_eta = 1e-1",
    "max_eta": "max_eta = 0.167",
    "behavior": 'behavior = "Oscillates and converges "',
}

# By graded name: the text to replace in its correct source, and the replacement.
MISTAKES = {
    "logistic_loss": ("theta[1:].dot(theta[1:])", "theta.dot(theta)"),
    "logistic_gradient": ("residuals @ X_b", "sum(r * row for r, row in zip(residuals, X_b))"),
    "momentum_descent": ("theta - velocity", "theta + velocity"),
    "adam_step": ("return theta, m, v", "return [theta, m, v]"),
    "LinearRegression.fit": ("b = b - self.eta", "b = b + self.eta"),
    "load_houses": (">= min_area", "> min_area"),
    "shuffle_epochs": ("sample(range(row_count)", "sample(range(1, row_count + 1)"),
    "shuffled_sgd": ("return theta", "return np.linalg.lstsq(X_b, y)[0]"),
    "max_eta": ("0.167", "0.17"),
}


def build_wrong_sources():
    """Return CORRECT_SOURCES with every one of MISTAKES."""
    sources = dict(CORRECT_SOURCES)
    for name, (old, new) in MISTAKES.items():
        definition_name = name.partition(".")[0]
        assert old in sources[definition_name]
        sources[definition_name] = sources[definition_name].replace(old, new)
    return sources


def join_sources(sources):
    return "\n\n".join([IMPORTS, *sources.values()]) + "\n"
