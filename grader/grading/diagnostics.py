"""Makes the extra calls that the diagnosis rules need, so that the rules themselves are pure."""

from grader.diagnosis.failure import Failure
from grader.diagnosis.rules import (
    diagnose_retained_state,
    diagnose_swallowed_error,
    is_rule_reached,
)
from grader.grading.runner import FunctionRunner

_REPEAT_COUNT = 2


def collect_diagnostics(runner: FunctionRunner, failure: Failure) -> Failure:
    """Return `failure` with a trace and a repeat of its first failing call.

    Each costs time and may change the learner's globals, so it is made only if no rule matches
    before the one that reads it.
    """
    case_result = failure.test_run.first_failure
    args = case_result.case.args
    if not is_rule_reached(diagnose_swallowed_error, failure):
        return failure
    failure = failure._replace(traced_call=runner.trace_call(args))
    if not is_rule_reached(diagnose_retained_state, failure):
        return failure
    timeouts = [case_result.check.compute_timeout_multiplier(runner.cpu_seconds)]
    return failure._replace(repeated_calls=runner.call_function([args] * _REPEAT_COUNT, timeouts))
