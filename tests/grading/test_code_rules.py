"""Forbidden names and vectorization, on the course in tests/courses/rules/."""

from textwrap import indent

import pytest
from msgspec.structs import replace

from grader.grading.pipeline import SubmissionGrader
from tests.helpers import build_submission, load_course_key

SORT_BODY = """\
result = []
for value in values:
    index = sum(other < value for other in result)
    result.insert(index, value)
return result"""
ROW_LOOP = "return np.array([row @ w for row in X])"
WRONG_ROW_OUTPUTS = "def row_outputs(X, w):\n    return X @ w + 1"


@pytest.fixture(scope="module")
def rules_key():
    return load_course_key("rules")


@pytest.fixture(scope="module")
def grade_body(rules_key, sandbox):
    """A function that grades `name` with `body`, after the top-level code `preamble`."""

    def grade_body(name, body, preamble="", key=rules_key, should_search=False, **other_files):
        function = key.get_function(name)
        header = f"def {name}({', '.join(function.parameters)}):"
        script = f"import numpy as np\n{preamble}\n{header}\n{indent(body, '    ')}\n"
        grader = SubmissionGrader(key, build_submission(hw=script, **other_files), sandbox)
        return grader.grade_function(function, should_search)

    return grade_body


def get_highlighted_text(result):
    (listing,) = (listing for listing in result.listings if listing.highlights)
    ((line_number, start, end),) = listing.highlights
    return listing.text.split("\n")[line_number - listing.first_line][start:end]


@pytest.mark.parametrize(
    ("preamble", "body"),
    [
        ("", "return sorted(values)"),
        ("s = sorted", "return s(values)"),
        ("def order(values, f=sorted): return f(values)", "return order(values)"),
        ("TOOLS = {'a': [sorted]}", "return TOOLS['a'][0](values)"),
        ("", "return next(map(sorted, [values]))"),
        ("", "f = sorted\nreturn max([values], key=f)"),
        ("from functools import partial\ns = partial(sorted, reverse=False)", "return s(values)"),
        ("s = lambda values: sorted(values)", "return s(values)"),
        ("", "return __builtins__['sor' + 'ted'](values)"),
        ("", "return eval('sorted(v)', {'v': values})"),
        ("", "result = values[:]\nresult.sort()\nreturn result"),
        ("", "result = values[:]\nf = result.sort\nf()\nreturn result"),
        ("", "array = np.array(values)\nreturn array[array.argsort()]"),
        ("from numpy import *", "return sort(values)"),
        ("", "return np.sort.__wrapped__(values)"),
        ("", "return __import__('heapq').nsmallest(9, values)"),
        ("import heapq\npush = heapq.heappush", "push([], 1)"),
        ("def unique(values): return set(value for value in values)", "return unique(values)"),
        ("", "return list(map(set, [values]))"),
        ("", "import sys\nsys.monitoring.set_events(3, 0)"),
        ("", f"if len(values) > 99:\n    return sorted(values)\n{SORT_BODY}"),
    ],
)
def test_forbidden_use_earns_nothing(grade_body, preamble, body):
    result = grade_body("sort_values", body, preamble, should_search=True)
    assert (result.mistake_id, result.score) == ("forbidden-name", 0)


@pytest.mark.parametrize(
    ("preamble", "body"),
    [
        ("import numpy.linalg as la", "return la.lstsq(X, y)[0]"),
        ("", "from numpy.linalg import lstsq as f\nreturn f(X, y)[0]"),
        ("", "return getattr(np.linalg, 'lst' + 'sq')(X, y)[0]"),
        ("from tools import solve", "return solve(X, y)"),
        ("", "return np.amax(X)"),
    ],
)
def test_library_function_is_recognized_by_identity(grade_body, preamble, body):
    tools = "import numpy\ndef solve(X, y):\n    return numpy.linalg.lstsq(X, y)[0]"
    assert grade_body("fit_line", body, preamble, tools=tools).mistake_id == "forbidden-name"


@pytest.mark.parametrize(
    ("preamble", "body"),
    [
        (f"def sorted(values):\n{indent(SORT_BODY, '    ')}", "return sorted(values)"),
        ("", SORT_BODY.replace("result", "sorted")),
        ("print(sorted([2, 1]))\ndef unused(): sorted([])", f"'sorted()'  # sorted()\n{SORT_BODY}"),
        ("def largest_two(values): return sorted(values)[-2:]", f"largest_two([1])\n{SORT_BODY}"),
        ("largest_two = lambda values: sorted(values)[-2:]", f"largest_two([1])\n{SORT_BODY}"),
        ("class A:\n    def argsort(self): pass", f"A().argsort()\n{SORT_BODY}"),
        ("", f"print(isinstance(values, set), type(values) is set)\n{SORT_BODY}"),
        ("import statistics", f"statistics.median(values)\n{SORT_BODY}"),
    ],
)
def test_other_meaning_or_other_caller_is_allowed(grade_body, preamble, body):
    assert grade_body("sort_values", body, preamble).status == "passed"


def test_internal_use_by_library_is_allowed(grade_body):
    body = "np.polyfit(X[:, 0], y, 1)\nX.max()\nreturn np.linalg.pinv(X) @ y"
    assert grade_body("fit_line", body).status == "passed"


def test_message_names_module_and_function(grade_body):
    result = grade_body("descend", "return f(X, y)[0]", "from numpy.linalg import lstsq as f")
    assert "`f(X, y)` uses `lstsq`, and `np.linalg` is forbidden" in result.message
    assert get_highlighted_text(result) == "f(X, y)"


def test_patch_introduces_no_forbidden_name(grade_body):
    result = grade_body("sort_values", "result = list(values)\nreturn result", should_search=True)
    assert (result.status, result.edit_count) == ("failed", None)


def test_not_started_message_states_both_rules(grade_body):
    message = grade_body("descend", "raise NotImplementedError").message
    assert "must not use `np.linalg`" in message
    assert "no Python loop over the rows of `X`" in message


@pytest.mark.parametrize(
    "body",
    [
        ROW_LOOP,
        "return np.fromiter((row @ w for row in X), float)",
        "return list(map(lambda row: row @ w, X))",
        "return np.apply_along_axis(np.dot, 1, X, w)",
        "return np.vectorize(float)(X @ w)",
        "return [X[0] @ w, *row_outputs(X[1:], w)] if len(X) else []",
        "return eval('[row @ w for row in X]', {'X': X, 'w': w})",
        f"import sys\nsys.settrace(None)\n{ROW_LOOP}",
        f"if len(X) > 50:\n    return 0\n{ROW_LOOP}",
    ],
)
def test_row_loop_loses_only_its_check(grade_body, body):
    result = grade_body("row_outputs", body, should_search=True)
    assert (result.mistake_id, result.score, result.edit_count) == ("not-vectorized", 2, None)
    assert result.failed_check_titles == ["is vectorized"]


@pytest.mark.parametrize(
    "body",
    [
        "return np.nanpercentile(np.c_[X @ w], 50, axis=1)",
        "return sum(X[:, j] * w[j] for j in range(len(w)))",
        "w = w * 1\n" * 300 + "return X @ w",
    ],
)
def test_column_loop_or_long_function_is_vectorized(grade_body, body):
    assert grade_body("row_outputs", body).status == "passed"


def test_row_loop_inside_iteration_loop_is_highlighted(grade_body):
    body = """\
w = np.zeros(X.shape[1])
for _ in range(step_count):
    total = 0
    for row, target in zip(X, y):
        total += row * (row @ w - target)
    w = w - 0.01 * total / len(y)
return w"""
    result = grade_body("descend", body)
    assert get_highlighted_text(result) == "for row, target in zip(X, y):"
    assert "times for 240 rows" in result.message


def test_row_loop_inside_batch_is_detected(grade_body):
    body = """\
w = np.zeros(X.shape[1])
for start in range(0, len(y), batch_size):
    indices = range(len(y))[start : start + batch_size]
    w = w - 0.01 * np.mean([X[i] * (X[i] @ w - y[i]) for i in indices], axis=0)
return w"""
    assert grade_body("descend_in_batches", body).mistake_id == "not-vectorized"


def test_loop_over_second_matrix_is_detected(grade_body):
    body = "return np.array([np.linalg.norm(A - row, axis=1) for row in B]).T"
    assert "rows of `B`" in grade_body("pair_distances", body).message


@pytest.mark.parametrize(
    "dependency", [f"def row_outputs(X, w):\n    {ROW_LOOP}", WRONG_ROW_OUTPUTS]
)
def test_fault_in_dependency_costs_once(grade_body, dependency):
    body = "return np.mean((row_outputs(X, w) - y) ** 2)"
    assert grade_body("squared_loss", body, dependency).status == "passed"


def test_call_of_replaced_dependency_for_each_row_is_a_loop(grade_body):
    body = "return np.mean((np.array(list(map(row_outputs, X, [w] * len(X)))) - y) ** 2)"
    result = grade_body("squared_loss", body, WRONG_ROW_OUTPUTS)
    assert (result.mistake_id, result.score) == ("not-vectorized", 1)
    assert result.replaced_dependencies == ["row_outputs"]


@pytest.mark.parametrize("offset", [0, 1])
def test_loop_in_other_graded_function_is_not_vectorized(grade_body, offset):
    dependency = (
        "def looped_loss(X, y, w):\n"
        f"    return np.mean([(X[i] @ w - y[i]) ** 2 for i in range(len(y))]) + {offset}"
    )
    result = grade_body("squared_loss", "return looped_loss(X, y, w)", dependency)
    assert (result.mistake_id, result.score) == ("not-vectorized", 1)


def test_near_miss_with_loop_earns_less_than_correct_loop(grade_body):
    result = grade_body("row_outputs", ROW_LOOP.replace("in X", "in X[1:]"), should_search=True)
    assert (result.edit_count, result.score) == (1, 1)
    assert "must also be vectorized" in result.message


def test_wrong_result_earns_nothing_for_being_vectorized(grade_body):
    result = grade_body("row_outputs", "return X[:, 0]")
    assert (result.score, result.unjudged_check_titles) == (0, ["is vectorized"])


def test_rules_hold_without_references(grade_body, rules_key):
    key = replace(rules_key, references={})
    assert grade_body("row_outputs", ROW_LOOP, key=key).mistake_id == "not-vectorized"
    assert grade_body("sort_values", "return sorted(values)", key=key).score == 0


def test_looping_dependency_does_not_block_its_caller(grade_body, rules_key):
    dependency = f"def row_outputs(X, w):\n    {ROW_LOOP}"
    key = replace(rules_key, references={})
    result = grade_body("squared_loss", "return np.mean(row_outputs(X, w))", dependency, key=key)
    assert result.status == "failed"


@pytest.mark.parametrize(
    ("fit_body", "predict_body", "expected_scores"),
    [
        ("self._solve(X, y)", "X @ self.weights", [0, 4]),
        ("np.linalg.pinv(np.array([row for row in X])).dot(y)", "X @ self.weights", [4, 4]),
        ("np.linalg.pinv(X) @ y", "[row @ self.weights for row in X]", [4, 2]),
        ("np.linalg.pinv(X) @ y", "X.dot(self.weights)", [4, 0]),
        ("np.linalg.pinv(X) @ y + 1", "[row @ self.weights for row in X]", [0, 2]),
    ],
)
def test_rules_apply_to_their_own_method(
    rules_key, sandbox, fit_body, predict_body, expected_scores
):
    script = f"""\
import numpy as np
class Line:
    def _solve(self, X, y):
        return np.linalg.lstsq(X, y)[0]
    def fit(self, X, y):
        self.weights = {fit_body}
    def predict(self, X):
        return {predict_body}
"""
    grader = SubmissionGrader(rules_key, build_submission(hw=script), sandbox)
    methods = map(rules_key.get_function, ["Line.fit", "Line.predict"])
    assert [grader.grade_without_search(method).score for method in methods] == expected_scores
