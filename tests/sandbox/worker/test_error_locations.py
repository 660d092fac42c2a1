"""The location and the traceback that are reported for an error in a worker."""


def test_invalid_argument_is_located_in_the_caller(grade_submission):
    source = "def predict(X, t):\n    return X @ t\ndef mse(X, y, t):\n    return predict(t, None)"
    assert grade_submission(source).functions["mse"].location == "hw.py:4"


def test_input_call_is_located(grade_submission):
    result = grade_submission("def J(theta):\n    x = 1\n    return input()").functions["J"]
    assert result.location == "hw.py:3"


def test_repeated_frames_are_collapsed(grade_submission):
    result = grade_submission("def J(theta):\n    return J(theta)").functions["J"]
    assert result.evidence.traceback == ["hw.py:2: return J(theta)  (repeated)"]
