"""Names the mistake behind a failed test run. The first rule in RULES that matches wins."""

import ast
from collections.abc import Callable

import numpy as np

from grader.comparison.values import compare_values
from grader.diagnosis import output_patterns, wrong_values
from grader.diagnosis.causes import add_static_cause
from grader.diagnosis.exception_findings import add_exception_finding
from grader.diagnosis.exceptions import RULE_VIOLATION_IDS, classify_error
from grader.diagnosis.failure import Failure
from grader.diagnosis.finite_differences import diagnose_finite_difference
from grader.diagnosis.input_kinds import describe_failing_inputs
from grader.diagnosis.known_mistakes import match_known_mistake
from grader.diagnosis.messages import (
    Diagnosis,
    add_sentence,
    apply_array_hints,
    build_diagnosis,
    build_finding,
)
from grader.diagnosis.methods import (
    diagnose_missing_prefix,
    diagnose_missing_self,
    diagnose_missing_state,
    locate_attribute_write,
)
from grader.diagnosis.plot_patterns import diagnose_plot
from grader.diagnosis.rejections import diagnose_container_type, diagnose_rejected_result
from grader.diagnosis.return_values import describe_first_difference, locate_last_computation
from grader.diagnosis.signature import diagnose_parameters
from grader.diagnosis.static_faults.aliases import find_argument_mutations
from grader.escaping import escape_control_characters
from grader.models.call_result import CallError, ErrorKind, Resource
from grader.models.case_results import TestRun
from grader.models.submission import SourceSpan
from grader.repair.findings import quote_code

# Nobody catches these on purpose.
_UNINTENDED_EXCEPTION_TYPES = ("NameError", "UnboundLocalError")

Rule = Callable[[Failure], Diagnosis | None]


@np.errstate(all="ignore")
def diagnose_failure(failure: Failure) -> Diagnosis:
    """Return the diagnosis of the first rule that matches, with the error of the failing call.

    If that is only a symptom, a static fault that may cause it takes its place.
    """
    for rule in RULES:
        if diagnosis := rule(failure):
            break
    assert diagnosis  # The last rule matches anything.
    test_run = failure.test_run
    if rule not in (diagnose_mutated_argument, diagnose_dedented_return):  # These are complete.
        error = diagnosis.error or test_run.first_failure.call_result.error
        diagnosis = diagnosis._replace(error=error)
        if not diagnosis.is_root_cause:
            diagnosis = _elaborate_symptom(diagnosis, failure)
        diagnosis = _add_result_location(diagnosis, failure)
        if arguments := _name_forbidden_mutations(test_run):
            diagnosis = add_sentence(diagnosis, f"It also modifies {arguments} in place.")
    return apply_array_hints(diagnosis) if test_run.function.uses_arrays else diagnosis


@np.errstate(all="ignore")
def is_rule_reached(rule: Rule, failure: Failure) -> bool:
    """Return whether none of the rules before `rule` matches `failure`."""
    return not any(earlier_rule(failure) for earlier_rule in RULES[: RULES.index(rule)])


def diagnose_mutated_argument(failure: Failure) -> Diagnosis | None:
    """Match a function whose value is correct, and which failed for mutating an argument."""
    test_run = failure.test_run
    if not test_run.failed_by_mutation:
        return None
    arguments = _name_forbidden_mutations(test_run) or "an argument"
    diagnosis = build_diagnosis("changes-argument", f"It modifies {arguments}.")
    indices = test_run.first_failure.call_result.mutated_arguments
    if code := failure.code:
        function = test_run.function
        parameters = function.parameters if function.scenario else code.parameter_names
        names = [name for index, name in enumerate(parameters) if index in indices]
        if faults := [fault for name in names for fault in find_argument_mutations(code, name)]:
            diagnosis = build_finding("changes-argument", faults[0].finding, [faults[0].span])
    return diagnosis._replace(is_root_cause=True)


def diagnose_dedented_return(failure: Failure) -> Diagnosis | None:
    """Match a function that returns None because its `return` is outside its body."""
    error = failure.definition.dedent_error if failure.definition else None
    if error and failure.test_run.first_failure.call_result.value is None:
        return build_diagnosis("left-the-function")._replace(error=error, is_root_cause=True)
    return None


def diagnose_signature(failure: Failure) -> Diagnosis | None:
    """Match a def line whose parameters are not those of the exercise."""
    code = failure.code
    return diagnose_parameters(code, failure.test_run.function) if code else None


def diagnose_estimated_derivative(failure: Failure) -> Diagnosis | None:
    """Match a finite difference whose results are nearly correct."""
    code = failure.code
    return diagnose_finite_difference(code, failure.test_run) if code else None


def diagnose_error(failure: Failure) -> Diagnosis | None:
    """Match a call that raised an exception or was terminated."""
    error = failure.test_run.first_failure.call_result.error
    if error is None:
        return None
    source_line = "".join(failure.submission.get_lines(error.frames[-1])) if error.frames else ""
    mistake_id = classify_error(error, source_line)
    if failure.test_run.is_too_slow and error.resource != Resource.MEMORY:
        diagnosis = build_diagnosis("too-slow", f"It exceeded {_name_limit(error)}.")
    elif error.kind == ErrorKind.LIMIT_EXCEEDED:
        diagnosis = build_finding(mistake_id, _describe_exceeded_limit(error, failure))
    elif error.shadowing_path:
        finding = (
            f"your file {quote_code(error.shadowing_path)} is imported instead of the standard "
            "module of the same name"
        )
        diagnosis = build_finding(mistake_id, finding, detail="Rename that file.")
    elif error.readable_files:
        detail = f"It can read only {error.readable_files}, and cannot write any file."
        diagnosis = build_diagnosis(mistake_id, escape_control_characters(detail))
    else:
        diagnosis = add_exception_finding(build_diagnosis(mistake_id), error, failure.functions)
    return diagnosis._replace(is_root_cause=diagnosis.advice.id in RULE_VIOLATION_IDS)


def diagnose_swallowed_error(failure: Failure) -> Diagnosis | None:
    """Match a caught exception that cannot be intended, or that makes the result a constant."""
    traced_call = failure.traced_call
    error = traced_call.swallowed_error if traced_call else None
    if error is None:
        return None
    values = [
        case_result.call_result.value
        for case_result in failure.test_run.case_results
        if case_result.check is failure.test_run.first_failure.check
    ]
    is_constant = len(values) > 1 and values.count(values[0]) == len(values)
    if is_constant or error.exception_type in _UNINTENDED_EXCEPTION_TYPES:
        diagnosis = add_exception_finding(
            build_diagnosis("error-swallowed"), error, failure.functions
        )
        if diagnosis.finding:
            diagnosis = add_sentence(diagnosis, "An `except` clause hides this error.")
        return diagnosis._replace(error=error, is_root_cause=True)
    return None


def diagnose_missing_return(failure: Failure) -> Diagnosis | None:
    """Match a call that returned None, unless another test case expects None from it."""
    call_result = failure.test_run.first_failure.call_result
    scenario = failure.test_run.function.scenario
    if call_result.value is not None or (scenario and not scenario.returns_method_result):
        return None
    if any(result.value is not None for result in failure.test_run.call_results):
        is_none_valid = any(result.case.expects_none for result in failure.test_run.case_results)
        return None if is_none_valid else build_diagnosis("sometimes-returns-nothing")
    if not call_result.output:
        return build_diagnosis("returns-nothing")
    return build_diagnosis("printed-not-returned")._replace(highlights=_locate_final_print(failure))


def _locate_final_print(failure: Failure) -> list[SourceSpan]:
    """Return the span of the function's last statement, if that is a call of `print`."""
    code = failure.code
    if code is None:
        return []
    match code.root.body[-1]:
        case ast.Expr(ast.Call(ast.Name("print"))) as statement:
            return [code.get_node_span(statement)]
    return []


def diagnose_retained_state(failure: Failure) -> Diagnosis | None:
    """Match a function that returns a different value when the same call is repeated."""
    first_value = failure.test_run.first_failure.call_result.value
    for result in failure.repeated_calls:
        if not result.error and not compare_values(result.value, first_value):
            return build_diagnosis("keeps-state")._replace(is_root_cause=True)
    return None


def diagnose_edge_case(failure: Failure) -> Diagnosis | None:
    """Match if only edge cases fail, and the first check to fail has advice of its own."""
    test_run = failure.test_run
    check = test_run.first_failure.check
    if not check.advice or not all(
        result.is_correct or result.check.is_edge_case for result in test_run.case_results
    ):
        return None
    clause = describe_first_difference(test_run, failure.result_code)
    return Diagnosis(check.advice, wrong_values.format_sentence(clause))


def _elaborate_symptom(symptom: Diagnosis, failure: Failure) -> Diagnosis:
    """Return the static fault behind `symptom`, or else add for which inputs it shows."""
    diagnosis = add_static_cause(symptom, failure)
    if diagnosis.symptom:
        return diagnosis
    return add_sentence(diagnosis, describe_failing_inputs(failure.test_run))


def _add_result_location(diagnosis: Diagnosis, failure: Failure) -> Diagnosis:
    """Return `diagnosis` with where a wrong value is last computed, if it has no other location."""
    test_run = failure.test_run
    has_value = test_run.first_failure.call_result.value is not None
    if diagnosis.highlights or diagnosis.error or not failure.code or not has_value:
        return diagnosis
    if failure.result_code:
        highlights = locate_last_computation(test_run, failure.result_code)
    else:
        highlights = locate_attribute_write(failure)
    return diagnosis._replace(highlights=highlights, caption="the result comes from here")


def _describe_exceeded_limit(error: CallError, failure: Failure) -> str:
    """Return a clause that names the limit, and the allocation that exceeded it if there is one."""
    subject = "execution"
    for frame in error.frames:
        for function in failure.functions:
            if function.span.contains_start_of(frame) and (node := function.find_node_at(frame)):
                subject = function.quote_node(node)
    return f"{subject} exceeded {_name_limit(error)}"


def _name_limit(error: CallError) -> str:
    return error.message or "a resource limit"


def _name_forbidden_mutations(test_run: TestRun) -> str:
    """Return text such as "`X` and `y`", or "" if no check that forbids mutation has failed."""
    is_forbidden = any(check.forbids_mutation for check in test_run.function.checks)
    if test_run.first_mutation is None or not is_forbidden:
        return ""
    indices = test_run.first_mutation.call_result.mutated_arguments
    names = [name for index, name in enumerate(test_run.function.parameters) if index in indices]
    return " and ".join(map(quote_code, names)) or "an argument"


RULES: list[Rule] = [
    diagnose_mutated_argument,
    diagnose_dedented_return,
    diagnose_missing_self,
    diagnose_signature,
    lambda failure: match_known_mistake(failure.test_run),
    lambda failure: diagnose_container_type(failure.test_run),
    diagnose_estimated_derivative,
    diagnose_missing_prefix,
    diagnose_missing_state,
    diagnose_error,
    diagnose_swallowed_error,
    lambda failure: diagnose_plot(failure.test_run),
    diagnose_missing_return,
    lambda failure: diagnose_rejected_result(failure.test_run),  # The rest need expected values.
    lambda failure: output_patterns.diagnose_type(failure.test_run),
    diagnose_retained_state,
    diagnose_edge_case,
    lambda failure: output_patterns.diagnose_history(failure.test_run),
    lambda failure: output_patterns.diagnose_returned_argument(failure.test_run),
    lambda failure: output_patterns.diagnose_constant_result(failure.test_run),
    lambda failure: output_patterns.diagnose_return_count(failure.test_run, failure.result_code),
    lambda failure: output_patterns.diagnose_shape(failure.test_run, failure.result_code),
    lambda failure: output_patterns.diagnose_elements(failure.test_run, failure.result_code),
    lambda failure: wrong_values.diagnose_values(failure.test_run, failure.result_code),
    lambda failure: wrong_values.diagnose_first_difference(failure.test_run, failure.result_code),
]
