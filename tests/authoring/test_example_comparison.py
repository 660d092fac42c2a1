"""Which outputs of a stub's `>>>` example match the repr of the solution's result."""

import pytest

from grader.authoring.example_comparison import is_matching_output


@pytest.mark.parametrize(
    ("actual", "expected"),
    [
        pytest.param("array([-3., -5.])", "[-3, -5]", id="array omitted"),
        pytest.param("np.float64(2.5)", "2.5", id="NumPy type omitted"),
        pytest.param("0.48437", "0.484", id="rounded to three decimals"),
        pytest.param("0.30000000000000004", "0.3", id="floating-point error"),
        pytest.param("['a', 'b']", '["a", "b"]', id="other quotes"),
        pytest.param("", "", id="statement"),
    ],
)
def test_equivalent_output_matches(actual, expected):
    assert is_matching_output(actual, expected)


@pytest.mark.parametrize(
    ("actual", "expected"),
    [
        pytest.param("0.484", "0.48", id="rounded to two decimals"),
        pytest.param("0.4848", "0.484", id="truncated"),
        pytest.param("1.2344e-3", "1.234e-3", id="rounded with an exponent"),
        pytest.param("[1, 2, 3]", "[1, 2]", id="missing element"),
        pytest.param("True", "False", id="other word"),
        pytest.param("'1.0'", "'1'", id="number in a string"),
    ],
)
def test_different_output_does_not_match(actual, expected):
    assert not is_matching_output(actual, expected)
