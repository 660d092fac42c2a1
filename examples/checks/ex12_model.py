"""Shows a class, whose methods have their own points, and `forbidden=`."""

from grader.authoring import function

fit = function(
    "LinearRegression.fit",
    points=5,
    hints="""Which values must still exist after fit returns?
    Store the weights and the bias as attributes of self, and update both in each iteration.""",
    forbidden=["np.linalg"],
)


@fit.scenario
def fit_model(LinearRegression, X, y, eta, n_iters):
    model = LinearRegression(eta, n_iters).fit(X, y)
    return model.coef_, model.intercept_


@fit.check
def draw_training_run(draw):
    """sets coef_ and intercept_, and returns the model"""
    row_count = draw.integer(3, 5)
    X, y = draw.array(row_count, 2), draw.array(row_count)
    return X, y, draw.fraction(0.01, 0.05), draw.integer(2, 5)


predict = function("LinearRegression.predict", points=3, hints="Which attributes does fit set?")


@predict.scenario
def fit_and_predict(LinearRegression, X, y, new_X):
    model = LinearRegression(0.05, 3).fit(X, y)
    return model.predict(new_X)


@predict.check
def draw_new_rows(draw):
    """predicts new rows with the fitted parameters"""
    return draw.array(4, 2), draw.array(4), draw.array(3, 2)
