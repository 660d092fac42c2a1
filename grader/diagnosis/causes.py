"""Decides whether a fault that the syntax tree proves can explain what the tests observed."""

from grader.diagnosis.failure import Failure
from grader.diagnosis.messages import Diagnosis, build_finding
from grader.diagnosis.static_faults import StaticFault, find_static_faults
from grader.diagnosis.wrong_values import format_sentence

# By the id of an error, the faults that can cause it. Any other error is described as it is.
_FAULT_IDS_BY_ERROR_ID = {
    "uses-none": ("none-result-used",),
    "bad-index": ("modified-while-iterating",),
    "raises": ("modified-while-iterating",),
}
_ENDLESS_LOOP_FAULT_IDS = ("result-discarded", "loop-condition-unchanged", "constant-condition")
# Correct code has these too, so they are reported only if an ordinary test case fails.
_WEAK_FAULT_IDS = ("unused-variable", "unreachable-code")
# These symptoms are certain mistakes in themselves, and only these faults explain them.
_FAULT_IDS_BY_SYMPTOM_ID = {
    "returns-nothing": ("none-result-used", "result-discarded"),
    "printed-not-returned": ("none-result-used",),
    "sometimes-returns-nothing": ("none-result-used", "result-discarded", "single-iteration"),
}


def add_static_cause(symptom: Diagnosis, failure: Failure) -> Diagnosis:
    """Return the first static fault that may cause `symptom`, or else `symptom` itself."""
    faults = _list_faults(failure)
    fault = next((fault for fault in faults if _may_cause(fault, symptom, failure)), None)
    if fault is None:
        return symptom
    detail = ""
    if not (symptom.error and symptom.error.exception_type):  # The evidence shows an exception.
        detail = format_sentence(symptom.finding) or symptom.detail
    diagnosis = build_finding(fault.mistake_id, fault.finding, [fault.span], detail)
    return diagnosis._replace(error=symptom.error, symptom=symptom)


def _list_faults(failure: Failure) -> list[StaticFault]:
    """Return the static faults of the graded function, and then those of its helpers."""
    function = failure.test_run.function
    # A parameter has a probe only if the reference's result was seen to depend on it.
    required_names = {probe.parameter for probe in function.probes}
    required_indices = [
        index for index, name in enumerate(function.parameters) if name in required_names
    ]
    faults = find_static_faults(failure.code, required_indices) if failure.code else []
    faults += [fault for helper in failure.helpers for fault in find_static_faults(helper)]
    # An unused parameter is a fault of the body, even if the def line is given.
    return [
        fault
        for fault in faults
        if not failure.given_code.contains_span(fault.span)
        or (
            failure.code
            and failure.code.span.contains_start_of(fault.span)
            and not failure.code.find_statement_at(fault.span)
        )
    ]


def _may_cause(fault: StaticFault, symptom: Diagnosis, failure: Failure) -> bool:
    first_failure = failure.test_run.first_failure
    error = first_failure.call_result.error
    if error and error.resource and not error.frames:
        return fault.mistake_id in _ENDLESS_LOOP_FAULT_IDS
    if error:
        return fault.mistake_id in _FAULT_IDS_BY_ERROR_ID.get(symptom.advice.id, ())
    if symptom.advice.id in _FAULT_IDS_BY_SYMPTOM_ID:
        return fault.mistake_id in _FAULT_IDS_BY_SYMPTOM_ID[symptom.advice.id]
    return fault.mistake_id not in _WEAK_FAULT_IDS or not first_failure.check.is_edge_case
