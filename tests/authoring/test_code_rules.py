"""An author's use and misuse of `forbidden` and `vectorized`."""

import pytest

from grader.authoring.errors import CourseDefinitionError
from grader.authoring.forbidden_names import parse_forbidden_names
from tests.authoring.helpers import build_course_key

DRAW_MATRIX = "draw.array(draw.integer(4, 6), 3)"
SQUARE_SOLUTION = "np.trace(X @ X)"


@pytest.fixture
def build_key(tmp_path, sandbox):
    """A function that returns the key of a course with one function, or else its error message."""

    def build_key(options, solution="X.sum()", generated=DRAW_MATRIX, examples="", parameters="X"):
        header = f'"""Exercise 90."""\nimport numpy as np\ndef fit({parameters}):\n'
        checks = (
            "import numpy as np\n"
            "from grader.authoring import function\n"
            f"fit = function('fit', 2, {options})\n"
            f"@fit.check({examples})\n"
            f"def draw_input(draw):\n    return {generated}\n"
        )
        return build_course_key(
            tmp_path,
            sandbox,
            solutions=f"{header}    return {solution}\n",
            exercises=f"{header}    raise NotImplementedError\n",
            checks=checks,
        )

    return build_key


def list_probe_parameters(key):
    return [probe.parameter for probe in key.get_function("fit").rules.scaling_probes]


def test_names_resolve_to_import_paths():
    names = parse_forbidden_names(["sorted", "list.sort", "np.linalg", "math.sqrt", ".sum"])
    paths = ["builtins.sorted", "builtins.list.sort", "numpy.linalg", "math.sqrt", ".sum"]
    assert [name.path for name in names] == paths


@pytest.mark.parametrize(
    ("texts", "expected_message"),
    [
        (["sorted()"], "not a dotted name"),
        (["sortd"], "does not exist"),
        (["np.linalg.lstsqr"], "does not exist"),
        ([".sortd"], "not a method"),
        (["math.pi"], "not a function"),
    ],
)
def test_invalid_forbidden_name_is_rejected(texts, expected_message):
    with pytest.raises(CourseDefinitionError, match=expected_message):
        parse_forbidden_names(texts)


@pytest.mark.parametrize(
    ("options", "solution", "expected_message"),
    [
        ("forbidden='sum'", "X.sum()", "checks/ex90_fit.py:3: forbidden='sum' is not valid"),
        ("forbidden=[sum]", "X.sum()", "Expected `str`"),
        ("rtol=-1", "X.sum()", "checks/ex90_fit.py:3: rtol=-1 is not valid"),
        ("atol=float('nan')", "X.sum()", "atol=nan is not valid"),
        ("atol=float('inf')", "X.sum()", "atol=inf is not valid"),
        ("forbidden=['.sum']", "X.sum()", "breaks its own rule, at solutions/ex90_fit.py:4"),
        ("vectorized='X'", "X.sum()", "checks/ex90_fit.py:3: vectorized is 'X'"),
        ("vectorized=['Y']", "X.sum()", "some of the parameters ['X']"),
        ("vectorized=True, vectorized_weight=0", "X.sum()", "Expected `float` > 0"),
        ("vectorized=True", "[sum(row) for row in X]", "solutions/ex90_fit.py:4: fit must be"),
    ],
)
def test_misuse_is_reported_with_its_location(build_key, options, solution, expected_message):
    assert expected_message in build_key(options, solution)


def test_cases_that_cannot_be_scaled_are_reported(build_key):
    message = build_key("vectorized=True", SQUARE_SOLUTION, "draw.array(3, 3)")
    assert "too small or too alike" in message


def test_large_example_replaces_repeated_rows(build_key):
    key = build_key("vectorized=True", SQUARE_SOLUTION, "draw.array(3, 3)", "np.eye(90)")
    assert list_probe_parameters(key) == ["X"]


@pytest.mark.parametrize(
    ("options", "expected_parameters"),
    [("vectorized=True", ["X"]), ("vectorized=['X', 'C']", ["X", "C"])],
)
def test_matrix_of_few_rows_counts_only_if_named(build_key, options, expected_parameters):
    generated = f"{DRAW_MATRIX}, draw.array(2, 3)"
    key = build_key(options, "X @ C.T", generated, parameters="X, C")
    assert list_probe_parameters(key) == expected_parameters


def test_matrix_of_few_rows_counts_if_each_has_a_result(build_key):
    generated = f"{DRAW_MATRIX}, draw.array(2, 3)"
    key = build_key("vectorized=True", "(Q @ X.T).max(axis=1)", generated, parameters="X, Q")
    assert list_probe_parameters(key) == ["X", "Q"]


def test_vector_with_the_row_count_by_chance_is_not_scaled(build_key):
    generated = "draw.array(3, 3), draw.array(3), draw.array(3)"
    key = build_key("vectorized=True", "X @ w - y", generated, parameters="X, y, w")
    (probe,) = key.get_function("fit").rules.scaling_probes
    assert [argument.shape for argument in probe.large_args] == [(120, 3), (120,), (3,)]
