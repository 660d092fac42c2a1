from grader.authoring import function


def draw_values(draw):
    """is correct on a list"""
    return draw.array(draw.integer(3, 6)).tolist()


def draw_data(draw):
    """is correct on a data set"""
    row_count = draw.integer(4, 6)
    return draw.array(row_count, draw.integer(2, 3)), draw.array(row_count)


def draw_data_and_weights(draw):
    """is correct on a data set"""
    X, y = draw_data(draw)
    return X, y, draw.array(X.shape[1])


def draw_rows_and_weights(draw):
    """is correct on a data set"""
    X, _, w = draw_data_and_weights(draw)
    return X, w


def draw_data_and_count(draw):
    """is correct on a data set"""
    return *draw_data(draw), draw.integer(2, 4)


def draw_two_matrices(draw):
    """is correct on two matrices"""
    return draw.array(draw.integer(3, 5), 2), draw.array(draw.integer(3, 5), 2)


SORTING_NAMES = ["sorted", "list.sort", "np.sort", ".argsort", "heapq", "set", "sklearn"]

function("largest_two", 4).check(draw_values)
function("sort_values", 4, forbidden=SORTING_NAMES).check(draw_values)
function("fit_line", 4, forbidden=["np.linalg.lstsq", "np.max"]).check(draw_data)
function("looped_loss", 4).check(draw_data_and_weights)
function("row_outputs", 4, vectorized=True).check(draw_rows_and_weights)
function("squared_loss", 4, vectorized=True, vectorized_weight=3).check(draw_data_and_weights)
function("descend", 4, vectorized=True, forbidden=["np.linalg"]).check(draw_data_and_count)
function("descend_in_batches", 4, vectorized=True).check(draw_data_and_count)
function("pair_distances", 4, vectorized=True).check(draw_two_matrices)

fit = function("Line.fit", 4, forbidden=["np.linalg.lstsq"])
predict = function("Line.predict", 4, vectorized=True, forbidden=[".dot"])
fit.check(draw_data)


@fit.scenario
def fit_weights(model_class, X, y):
    model = model_class()
    model.fit(X, y)
    return model.weights


@predict.scenario
def predict_new_rows(model_class, X, y, X_new):
    model = model_class()
    model.fit(X, y)
    return model.predict(X_new)


@predict.check
def draw_data_and_new_rows(draw):
    """is correct on new rows"""
    X, y = draw_data(draw)
    return X, y, draw.array(2, X.shape[1])
