from ex10_models import LinearRegression
from grader.authoring import function, mark

prepend_ones = function("prepend_ones", points=1)
initialize = function("LinearRegression.__init__", points=1)
fit = function("LinearRegression.fit", points=4)
predict = function("LinearRegression.predict", points=2)
compute_error = function("compute_error", points=2)
stack = function("Stack", points=2)


@prepend_ones.check
def draw_matrix(draw):
    """adds a column of ones"""
    return draw.array(3, 2)


@initialize.scenario
def construct_model(LinearRegression, eta):
    model = LinearRegression(eta)
    return model.eta, model.epochs


@initialize.check
def draw_rate(draw):
    """stores its arguments"""
    return draw.integer(1, 99) / 100


@fit.scenario
def fit_model(cls, X, y, eta):
    model = cls(eta).fit(X, y)
    return model.coef_, model.intercept_


@predict.scenario
def predict_rows(LinearRegression, X, y, eta=0.1):
    model = LinearRegression(eta)
    model.fit(X, y)
    return model.predict(X[:2])


@fit.check
@predict.check
@compute_error.check
def draw_data(draw):
    """matches the solution"""
    return draw.array(4, 2), draw.array(4), draw.integer(1, 3) / 100


@predict.mistake
def no_intercept(self, X):
    """leaves out the intercept.
    What is the prediction for a row of zeros?"""
    return X @ self.coef_


@predict.picture("x", "prediction")
def plot_predictions():
    """Predictions"""
    import numpy as np

    xs = np.arange(4.0)
    model = LinearRegression(0.1).fit(xs[:, None], xs)
    yield mark("line", xs, model.predict(xs[:, None]))


@stack.scenario
def push_and_pop(Stack, items):
    stack = Stack()
    for item in items:
        stack.push(item)
    return stack.pop(), len(stack)


@stack.check
def draw_items(draw):
    """pops the last item"""
    return [draw.integer(0, 99) for _ in range(draw.integer(2, 4))]
