"""Any well-formed replies from a worker can be compared, diagnosed and reported."""

from hypothesis import given, settings
from hypothesis import strategies as st

from grader.diagnosis.failure import Failure
from grader.diagnosis.rules import diagnose_failure
from grader.grading.case_runner import run_tests
from grader.models.submission import Submission
from grader.reporting.evidence import build_evidence
from grader.scoring import compute_passed_share
from tests.strategies import CALL_RESULTS


@settings(max_examples=300)
@given(st.data(), st.lists(CALL_RESULTS, min_size=1, max_size=3))
def test_any_call_results_fail_with_a_diagnosis_and_evidence(answer_key, data, call_results):
    def repeat_call_results(calls, *_, **__):
        return (call_results * len(calls))[: len(calls)]

    function_index = data.draw(st.sampled_from(range(len(answer_key.functions))))
    function = answer_key.functions[function_index]
    test_run = run_tests(function, repeat_call_results)
    assert compute_passed_share(test_run) < 1
    failure = Failure(
        test_run,
        None,
        Submission(),
        traced_call=call_results[0],
        repeated_calls=call_results,
    )
    assert diagnose_failure(failure).advice.summary
    assert build_evidence(function, test_run.first_failure, Submission()).call
