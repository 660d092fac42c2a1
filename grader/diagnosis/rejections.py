"""Diagnoses a result that a validator rejected, or that has the wrong container types."""

from grader.comparison.cases import has_correct_value
from grader.comparison.strict_types import find_type_mismatch
from grader.diagnosis.messages import Diagnosis, add_sentence, build_diagnosis, build_finding
from grader.models.call_result import Verdict, VerdictKind
from grader.models.case_results import CaseResult, TestRun

_SENTENCE_BY_VERDICT_KIND = {
    VerdictKind.NOT_PLAIN_DATA: "The result cannot be checked, because it is too large or is not "
    "made of numbers, strings, arrays and collections of those.",
    VerdictKind.LIMIT_EXCEEDED: "Checking the result exceeded the time or memory limit. Is it "
    "far too large, or malformed?",
}


def diagnose_container_type(test_run: TestRun) -> Diagnosis | None:
    """Match a correct value whose types `strict_types` forbids."""
    failure = test_run.first_failure
    mismatch = find_type_mismatch(failure.call_result, failure.case)
    if mismatch and _has_correct_value(failure):
        diagnosis = build_finding("wrong-container", mismatch.format_clause())
        return diagnosis._replace(is_root_cause=True)
    return None


def diagnose_rejected_result(test_run: TestRun) -> Diagnosis | None:
    """Match any failure of a function with a validator, which has no expected value to compare."""
    failure = test_run.first_failure
    if not failure.case.is_validated:
        return None
    advice = failure.check.advice
    return Diagnosis(advice) if advice else build_diagnosis("rejected-result")


def add_validator_message(diagnosis: Diagnosis, test_run: TestRun) -> Diagnosis:
    """Return `diagnosis` with the reason why a validator rejected the first failure, if one did."""
    result = test_run.first_failure.call_result
    verdict = result.verdict
    if verdict is None or (verdict.kind == VerdictKind.RAISED and result.value is None):
        return diagnosis  # An exception about None adds nothing to a missing `return`.
    return add_sentence(diagnosis, describe_verdict(verdict))


def describe_verdict(verdict: Verdict) -> str:
    """Return why a validator rejected a result, or "" if that is not known."""
    sentence = verdict.message or _SENTENCE_BY_VERDICT_KIND.get(verdict.kind, "")
    if verdict.kind == VerdictKind.FAILED and sentence:
        sentence = f"The check reports: {sentence}"
    if sentence and not sentence.endswith((".", "?", "!")):
        sentence += "."
    return sentence


def _has_correct_value(failure: CaseResult) -> bool:
    result = failure.call_result
    return not result.error and has_correct_value(
        result, failure.case, failure.check.compared_length
    )
