"""Classification of the error that ended a call."""

import numpy as np
import pytest

from grader.diagnosis.exceptions import classify_error
from grader.diagnosis.messages import load_catalog
from grader.models.call_result import CallError, ErrorKind
from grader.models.submission import SourceSpan
from tests.builders import build_error

FRAME = SourceSpan(source_index=0, cell_index=0, first_line=1, last_line=1)


@pytest.mark.parametrize(
    ("kind", "mistake_id"),
    [
        (ErrorKind.LIMIT_EXCEEDED, "never-finishes"),
        (ErrorKind.IDLE_TIMEOUT, "waits-too-long"),
        (ErrorKind.NOT_RUN, "not-run"),
        (ErrorKind.CRASHED, "crashes"),
        (ErrorKind.INPUT_REQUESTED, "asks-for-input"),
        (ErrorKind.FUNCTION_MISSING, "raises"),
    ],
)
def test_error_kind_is_classified(kind, mistake_id):
    assert classify_error(CallError(kind), "") == mistake_id
    assert mistake_id in load_catalog()


@pytest.mark.parametrize(
    ("code", "mistake_id"),
    [
        ("raise SystemExit", "exits"),
        ("x = 1 \N{MINUS SIGN} 2", "pasted-character"),
        ("x = (", "syntax-error"),
        ("<<<<<<< HEAD", "merge-conflict"),
        ("raise NotImplementedError", "todo-left"),
        ("total", "undefined-name"),
        ("def f(): total += 1\nf()", "used-before-assigned"),
        ("def f(): sum = sum([1])\nf()", "name-hides-function"),
        ("from math import cube", "import-fails"),
        ("1 / 0", "divides-by-zero"),
        ("10.0 ** 400", "unguarded-overflow"),
        ("raise RecursionError", "endless-recursion"),
        ("raise PermissionError", "not-permitted"),
        ("np.linalg.lstsq(np.ones((2, 2)), np.ones(3))", "shape-mismatch"),
        ("np.linalg.inv(np.zeros((2, 2)))", "unsolvable-matrix"),
        ("a = np.arange(2); a -= 0.5", "integer-array"),
        ("2.0 ^ 2", "caret-for-power"),
        ("range(2.0)", "float-count"),
        ("None + 1", "uses-none"),
        ("x = 2; x(3)", "not-a-function"),
        ("(lambda a: a)()", "wrong-arguments"),
        ("[1] * 0.5", "list-arithmetic"),
        ("bool(np.ones(2))", "array-for-number"),
        ("np.ones(2)[0] = [1, 2]", "array-for-number"),
        ("np.ones(2) + np.ones(3)", "shape-mismatch"),
        ("len(1)", "wrong-type"),
        ("[].shape", "no-such-attribute"),
        ("[][0]", "bad-index"),
        ("{}[0]", "missing-key"),
        ("[1] + 2", "wrong-type"),
        ("int('x')", "raises"),
    ],
)
def test_exception_from_python_or_numpy_is_classified(code, mistake_id):
    with pytest.raises((Exception, SystemExit)) as raised:
        exec(code, {"np": np})
    error = build_error(raised.typename, str(raised.value), [FRAME])
    assert classify_error(error, code.splitlines()[0]) == mistake_id
    assert mistake_id in load_catalog()


def test_argument_error_without_learner_frame_blames_the_signature():
    error = build_error("TypeError", "f() takes 1 positional argument but 2 were given")
    assert classify_error(error, "") == "wrong-parameters"
