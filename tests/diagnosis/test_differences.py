"""Which part of an incorrect result differs."""

import pytest

from grader.diagnosis.differences import find_difference
from grader.diagnosis.failure import Failure
from grader.diagnosis.input_kinds import describe_failing_inputs
from grader.diagnosis.rules import diagnose_failure
from grader.models.call_result import Definition
from grader.models.result_encoding import encode_result
from grader.models.submission import SourceSpan, Submission
from tests.builders import build_single_case_run, compare_implementations
from tests.helpers import build_submission

DISTINCT_LISTS = [list(range(start, start + 4)) for start in range(1, 13)]


@pytest.mark.parametrize(
    ("actual", "expected", "clause"),
    [
        (5, 7, "it is 5, not 7"),
        (10**9 + 1, 10**9, "it is 1000000001, not 1000000000"),
        (
            0.521279327,
            0.521279474,
            "it differs from the expected value by 1.5e-07; the tolerance is 5.3e-08",
        ),
        ([1, 2, 5], [1, 2, 7], "the element at index 2 of it is 5, not 7"),
        ([[1, 2], [3, 9]], [[1, 2], [3, 4]], "the element [1][1] of it is 9, not 4"),
        ([1, 2], [1, 2, 7], "it has length 2, not 3: it is missing the element 7"),
        (["a", "b"], [], "it has length 2, not 0: it has the extra elements 'a' and 'b'"),
        ([0] * 100, [0] * 99, "it has length 100, not 99"),
        ({"a": 1}, {"b": 1}, "it is missing the key 'b', and has the extra key 'a'"),
        ({"a": 1}, {"a": 2}, "the value for the key 'a' in it is 1, not 2"),
        ({1, 2}, {1}, "it has the extra element 2"),
        ("alba", "al", "it is 'alba', not 'al'"),
        ("Yes", "yes", "it differs only in letter case: at index 0 it has 'Y', not 'y'"),
        ("one two three ", "one two three", "it has an extra ' ' at the end"),
        ("one tow three", "one two three", "it first differs at index 5: it has 'o', not 'w'"),
    ],
)
def test_first_difference_is_described(actual, expected, clause):
    difference = find_difference(encode_result(actual), encode_result(expected))
    assert difference.format_clause("it") == clause


@pytest.mark.parametrize(
    ("submitted", "reference", "mistake_id"),
    [
        (lambda items: items[1:], lambda items: [0, *items], "wrong-length"),
        (lambda items: items[::-1], lambda items: items[1:] + items[:1], "entries-out-of-order"),
        (lambda items: items + items[:1], list, "duplicate-elements"),
        (lambda items: True, lambda items: items[0] > 5, "constant-result"),
        (lambda items: items[0] <= 5, lambda items: items[0] > 5, "inverted-boolean"),
        (len, list, "wrong-kind"),
    ],
)
def test_list_result_is_diagnosed_without_numpy_terms(submitted, reference, mistake_id):
    test_run = compare_implementations(submitted, reference, DISTINCT_LISTS)
    diagnosis = diagnose_failure(Failure(test_run, None, Submission()))
    text = " ".join([diagnosis.format_message("f"), *diagnosis.advice.hints])
    assert diagnosis.advice.id == mistake_id
    assert [word for word in ("shape", "array", "np.") if word in text] == []


def test_wrong_return_value_is_named_and_its_last_assignment_located():
    source = "def f():\n    low = 1\n    high = 1\n    high += 4\n    return low, high"
    definition = Definition(SourceSpan(source_index=0, cell_index=0, first_line=1, last_line=5))
    test_run = build_single_case_run((1, 5), expected=(1, 7), parameters=[])
    diagnosis = diagnose_failure(Failure(test_run, definition, build_submission(hw=source)))
    assert diagnosis.format_message("f") == (
        "In f, the second return value, `high`, is wrong. The second return value is 5, not 7."
    )
    assert [span.first_line for span in diagnosis.highlights] == [4]


@pytest.mark.parametrize(
    ("failing_inputs", "sentence"),
    [
        ([[]], "It fails only in tests where `a` is empty."),
        ([[1, 1], [2, 3, 2], [4, 4, 4]], "It fails only in tests where `a` contains duplicates."),
        (
            [[-1], [-2, -3], [-4, -5, -6]],
            "It fails only in tests where `a` contains only negative numbers.",
        ),
        pytest.param([[9], [8], [7], [9, 8, 7]], "", id="two lengths do not show a parity"),
        pytest.param([[1, 1, 2]], "", id="one failure may be a coincidence"),
        pytest.param([[1] * 5, [2] * 6, [3] * 7], "", id="only the failing inputs are long"),
        pytest.param([[], [5, 9, 7, 3]], "", id="one failing input is of another kind"),
    ],
)
def test_kind_of_failing_input_is_named_only_with_evidence(failing_inputs, sentence):
    passing_inputs = DISTINCT_LISTS + [items[::-1] for items in DISTINCT_LISTS]
    test_run = compare_implementations(
        lambda items: items in failing_inputs, lambda items: False, passing_inputs + failing_inputs
    )
    assert describe_failing_inputs(test_run) == sentence
