"""Recognizes a known mistake from checks/ by comparing its stored outputs with the learner's."""

from grader.comparison.plots import contains_expected_plot
from grader.comparison.values import compare_values
from grader.diagnosis.messages import Diagnosis
from grader.diagnosis.value_relations import MIN_SAMPLE_COUNT
from grader.models.answer_key import KnownMistake, MistakeOutput
from grader.models.case_results import CasePosition, CaseResult, TestRun
from grader.models.values import Array

# In a check with a compared_length. Equivalent formulas overflow a few iterations apart.
_MAX_LENGTH_DIFFERENCE = 3


def match_known_mistake(test_run: TestRun) -> Diagnosis | None:
    """Return the known mistake that reproduces the first failure and the most other outputs."""
    failure = test_run.first_failure
    error = failure.call_result.error
    if error and failure.call_result.terminated and error.frames:
        return None  # One allocation exceeded the memory limit, so no endless loop is the cause.
    case_result_by_position = {result.position: result for result in test_run.case_results}
    best_mistake = None
    best_match_count = 0
    for mistake in test_run.function.mistakes:
        if not _can_explain(mistake, failure):
            continue
        match_count = _count_matching_outputs(mistake, case_result_by_position)
        if match_count > best_match_count:
            best_mistake = mistake
            best_match_count = match_count
    if best_mistake is None:
        return None
    # Many different mistakes never terminate, so that match is weaker than one on values.
    return Diagnosis(best_mistake.advice, is_root_cause=not failure.call_result.terminated)


def _can_explain(mistake: KnownMistake, failure: CaseResult) -> bool:
    return any(
        (output.check_index, output.case_index) == failure.position
        and _has_same_output(failure, output)
        for output in mistake.outputs
    )


def _count_matching_outputs(
    mistake: KnownMistake, case_result_by_position: dict[CasePosition, CaseResult]
) -> int:
    """Count the outputs of `mistake` that the learner's code gave. Return 0 if any rules it out."""
    match_count = 0
    has_inconclusive_output = False
    for output in mistake.outputs:
        case_result = case_result_by_position.get((output.check_index, output.case_index))
        if case_result is None:
            continue
        if _has_same_output(case_result, output):
            match_count += 1
        elif not case_result.is_correct and (
            case_result.check.is_edge_case or case_result.call_result.error or output.error_type
        ):
            has_inconclusive_output = True  # A second mistake may mask this one here.
        else:
            return 0
    if has_inconclusive_output and match_count < MIN_SAMPLE_COUNT:
        return 0
    return match_count


def _has_same_output(case_result: CaseResult, output: MistakeOutput) -> bool:
    """Return whether the learner's call failed with the error, plot or value in `output`."""
    call_result = case_result.call_result
    if call_result.error or output.error_type:
        return bool(call_result.error and call_result.error.name == output.error_type)
    if case_result.is_correct:
        return False
    if output.plot:
        return contains_expected_plot(call_result.plot_series, output.plot)
    tolerance = case_result.case.tolerance
    if output.full_length is None:
        return compare_values(call_result.value, output.value, tolerance=tolerance)

    # The key stores only the length and a prefix of a long array.
    if not (isinstance(call_result.value, Array) and isinstance(output.value, Array)):
        return False
    elements = call_result.value.ndarray.ravel()
    max_difference = _MAX_LENGTH_DIFFERENCE if case_result.check.compared_length else 0
    if abs(len(elements) - output.full_length) > max_difference:
        return False
    prefix = Array.from_numpy(elements[: output.value.shape[0]])
    return compare_values(prefix, output.value, tolerance=tolerance)
