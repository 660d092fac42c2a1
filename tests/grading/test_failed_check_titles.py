"""Which checks a failed function's result lists."""

from tests.helpers import CORE_FUNCTION_NAMES, build_script

HALVED_MSE = "def mse(X, y, t):\n    return np.mean((X @ t - y) ** 2) / 2"


def test_wrong_value_is_not_reported_as_a_mutated_argument(grade_submission):
    result = grade_submission(build_script(CORE_FUNCTION_NAMES, mse=HALVED_MSE))
    assert "leaves its arguments unchanged" not in result.functions["mse"].failed_check_titles
