"""A correct value of a nonstandard type gets a note, and does not fail its callers."""

import pytest
from msgspec.structs import replace

from tests.helpers import SOLUTIONS, build_script

FLAT_GRADIENT = SOLUTIONS["mse_gradient"].replace("def mse_gradient", "def flat_gradient")
GRADIENT_WRAPPER = f"{FLAT_GRADIENT}\ndef mse_gradient(*args):\n    return flat_gradient(*args)"
MATRIX_ADD_BIAS = "def add_bias(X):\n    return np.matrix(np.c_[np.ones(len(X)), X])"


@pytest.mark.parametrize("has_references", [True, False], ids=["kit", "handout"])
@pytest.mark.parametrize(
    ("function_name", "source", "type_description"),
    [
        pytest.param("mse_gradient", f"{GRADIENT_WRAPPER}.tolist()", "a list", id="list"),
        pytest.param("mse_gradient", f"{GRADIENT_WRAPPER}[:, None]", "a column", id="column"),
        pytest.param("add_bias", MATRIX_ADD_BIAS, "an np.matrix", id="matrix"),
    ],
)
def test_nonstandard_return_type_keeps_the_full_score(
    function_name, source, type_description, has_references, grade_submission, answer_key
):
    key = answer_key if has_references else replace(answer_key, references={})
    result = grade_submission(build_script(**{function_name: source}), key)
    assert result.score == 100
    assert f"{function_name} returns {type_description}" in result.notes[0]
