"""Which patches correct an attempt, and which would write the answer for the learner."""

import pytest

from grader.repair.attempts import is_genuine_attempt
from tests.builders import build_case, build_check, build_test_run
from tests.repair.operators.helpers import build_fragment

VARYING_OUTPUTS = [10, 20, 30]
CONSTANT_OUTPUTS = [7, 7, 7]
ECHOED_OUTPUTS = [1, 2, 3]


@pytest.mark.parametrize(
    ("original", "patched", "outputs", "expected"),
    [
        ("a - 2", "3 * (a - 2)", VARYING_OUTPUTS, True),
        ("a - 2", "(a - 2) ** 2 - 1", VARYING_OUTPUTS, False),
        ("a * 1", "a * 2", VARYING_OUTPUTS, True),
        ("a * 1", "a * 2", ECHOED_OUTPUTS, False),
        ("a * 0", "a * 2", CONSTANT_OUTPUTS, False),
        ("a % 2 == 2", "a % 2 == 0", CONSTANT_OUTPUTS, True),
    ],
)
def test_attempt_is_genuine_if_it_has_most_of_the_patched_code(
    original, patched, outputs, expected
):
    cases = [build_case(argument, expected=0) for argument in ECHOED_OUTPUTS]
    test_run = build_test_run([build_check(cases)], outputs)
    fragments = [[build_fragment(f"def f(a): return {code}")] for code in (original, patched)]
    assert is_genuine_attempt(*fragments, test_run) is expected
