"""Finds the results that may differ from the native ones, so that correct code never fails.

Each reason is a sentence for the learner. A result with no reason is the same as natively.
"""

import re
import sys
from collections.abc import Iterator

import numpy as np

from grader.grading.pipeline import SubmissionGrader
from grader.models.answer_key import GradedFunction, TestCase
from grader.models.call_result import CallError, CallResult, Resource, VerdictKind
from grader.models.case_results import CaseResult
from grader.models.values import Array, count_elements
from grader.sandbox.sandbox import Sandbox

_MATPLOTLIB_REASON = "It needs a part of matplotlib that the browser does not have."
_INTEGER_REASON = "NumPy's default integers have 32 bits in the browser, and 64 bits elsewhere."
_FLOAT_ERROR_REASON = "NumPy does not report floating-point errors in the browser."
_PYTHON_VERSION_REASON = "It uses a feature of Python 3.15, and the browser has Python 3.14."
_CONCURRENCY_REASON = "The browser has no threads, processes or asyncio."
_STACK_REASON = "Its recursion is too deep for the browser. Check that it reaches a base case."
_SPEED_REASON = "Large matrix operations are much slower in the browser, and one ran out of time."

# Each pattern is searched for in "TYPE: MESSAGE" of an exception.
_REASON_BY_ERROR_PATTERN = {
    r"^OverflowError: .*(int32|C long|ssize_t|index-sized)": _INTEGER_REASON,
    r"^TypeError: Cannot cast .*int64.* to .*int32": _INTEGER_REASON,
    r"^ValueError: (high|low) is out of bounds for int32": _INTEGER_REASON,
    r"^NameError: name '(frozendict|sentinel)'": _PYTHON_VERSION_REASON,
    r"^SyntaxError: .*unpacking cannot be used in .*comprehension": _PYTHON_VERSION_REASON,
    r"^(Attribute|Import|ModuleNotFound)Error: (?=.*'math\b)"
    r".*\b(integer|fmax|fmin|isnormal|issubnormal|signbit)'": _PYTHON_VERSION_REASON,
}
# Each pattern is searched for in the code of a failed function, which may have hidden an error.
_REASON_BY_CODE_PATTERN = {
    r"FloatingPointError|RuntimeWarning|(errstate|seterr)\(.*raise": _FLOAT_ERROR_REASON,
    r"\b(import|from) +(threading|concurrent|multiprocessing|asyncio)\b": _CONCURRENCY_REASON,
}
_IMPORT_STATEMENT = re.compile(r"^[ \t]*(?:from +\S+ +)?import +(\([^)]*|.*)", re.MULTILINE)
_LAZY_KEYWORD = re.compile(r"^([ \t]*)lazy +(?=import |from )", re.MULTILINE)
_NAME = re.compile(r"\w+|\*")
_MISSING_MODULE_ERROR = re.compile(r"ModuleNotFoundError: No module named '([\w.]+)'")
_NUMPY_USE = re.compile(r"\bnumpy\b")
_LINEAR_ALGEBRA_USE = re.compile(r"@|\b(dot|matmul|linalg|tensordot|cov|corrcoef)\b")
_MIN_LARGE_MATRIX_SIZE = 10_000  # In elements.
_MAX_INT32 = 2**31 - 1
_MAX_SQUARABLE_INT32 = 46_340


def find_limitation(grader: SubmissionGrader, function: GradedFunction) -> str | None:
    """Return why the browser cannot judge `function`, which `grader` has graded, or None."""
    if grader.runner.client.sandbox.backend.is_native:
        return None
    if reason := _find_own_limitation(grader, function):
        return reason
    for name in _list_decisive_dependencies(grader, function):
        dependency = grader.key.find_function(name)
        if dependency and _find_own_limitation(grader, dependency):
            return f"It uses `{name}`, which the browser cannot judge."
    return None


def find_call_limitation(sandbox: Sandbox, result: CallResult) -> str | None:
    """Return why `result` may be different in a native sandbox, or None."""
    if sandbox.backend.is_native:
        return None
    if result.needs_matplotlib:
        return _MATPLOTLIB_REASON
    if result.verdict and result.verdict.kind == VerdictKind.RAISED:
        return _find_missing_module(result.verdict.message, sandbox.limits.imports)
    return _find_error_limitation(result.error, sandbox.limits.imports)


def remove_lazy_keywords(code: str) -> str:
    """Return `code` with each `lazy import` as a plain one, if this Python has no such syntax."""
    return code if sys.version_info >= (3, 15) else _LAZY_KEYWORD.sub(r"\1", code)


def _find_own_limitation(grader: SubmissionGrader, function: GradedFunction) -> str | None:
    """Do what `find_limitation` does, without regard to the dependencies of `function`."""
    sandbox = grader.runner.client.sandbox
    imports = sandbox.limits.imports
    if variable := grader.runner.load_result.variables.get(function.name):
        return _find_error_limitation(variable.error, imports)
    run = grader.runs.get(function.name)
    if run is None or run.test_run.forbidden_use:
        return None
    if run.passed or run.test_run.failed_by_rule:
        needs_matplotlib = any(result.needs_matplotlib for result in run.test_run.call_results)
        return _MATPLOTLIB_REASON if needs_matplotlib else None
    failure = run.test_run.first_failure
    code = _get_used_code(grader, function)
    return (
        find_call_limitation(sandbox, failure.call_result)
        or _find_code_limitation(code, imports)
        or _find_numpy_limitation(code, failure)
    )


def _list_decisive_dependencies(grader: SubmissionGrader, function: GradedFunction) -> list[str]:
    """Return the functions that failed here, and whose failure may have changed the result."""
    variable = grader.runner.load_result.variables.get(function.name)
    names = list(variable.used_functions) if variable else []
    if function.is_final_check:
        names += function.tested_function_names
    # The loop also visits the names that it appends.
    visited_names = [function.name, *names]
    for name in visited_names:
        if run := grader.runs.get(name):
            dependencies = [*run.blocked_by, *run.replaced_dependencies]
            visited_names += [each for each in dependencies if each not in visited_names]
    return visited_names[1:]


def _find_error_limitation(error: CallError | None, imports: tuple[str, ...]) -> str | None:
    if error is None:
        return None
    if error.resource == Resource.STACK:
        return _STACK_REASON
    text = f"{error.exception_type}: {error.message}"
    return _find_missing_module(text, imports) or _match_reason(_REASON_BY_ERROR_PATTERN, text)


def _find_missing_module(error_text: str, imports: tuple[str, ...]) -> str | None:
    """Return a reason if `error_text` is about a module that a native worker can import."""
    match = _MISSING_MODULE_ERROR.search(error_text)
    if match and match[1] in {*imports, *sys.stdlib_module_names, "cycler"}:
        return _describe_missing_module(match[1])
    return None


def _describe_missing_module(name: str) -> str:
    return f"It needs `{name}`, which the browser does not have."


def _find_code_limitation(code: str, imports: tuple[str, ...]) -> str | None:
    for name in imports:
        if re.search(rf"\b(import|from) +{name}\b", code):
            return _describe_missing_module(name)
    return _match_reason(_REASON_BY_CODE_PATTERN, code)


def _find_numpy_limitation(code: str, failure: CaseResult) -> str | None:
    """Return a reason if NumPy's speed or its integers may explain the `failure` of `code`."""
    error = failure.call_result.error
    if error is None:
        may_overflow = _NUMPY_USE.search(code) and _may_overflow_int32(failure.case)
        return _INTEGER_REASON if may_overflow else None
    is_large = count_elements(failure.case.args) >= _MIN_LARGE_MATRIX_SIZE
    is_demanding = is_large or failure.check.is_long_running
    if error.resource == Resource.CPU and is_demanding and _LINEAR_ALGEBRA_USE.search(code):
        return _SPEED_REASON
    return None


def _may_overflow_int32(case: TestCase) -> bool:
    """Return whether `case` has large integers. An overflow itself leaves no trace.

    An integer array is passed with 64 bits, so only Python's integers can become narrower.
    """
    integers = [abs(number) for number in _flatten_lists(case.args) if type(number) is int]
    # The large integer of a large case is a count of iterations.
    if max(integers, default=0) > _MAX_SQUARABLE_INT32 and not case.exceeded_size:
        return True
    has_array_argument = any(isinstance(item, Array) for item in _flatten_lists(case.args))
    return not has_array_argument and any(
        isinstance(value, Array)
        and value.is_integer
        and bool(np.any(np.abs(value.ndarray) > _MAX_INT32))
        for value in _flatten_lists([case.expected])
    )


def _flatten_lists(items: object) -> Iterator[object]:
    if isinstance(items, list):
        for item in items:
            yield from _flatten_lists(item)
    else:
        yield items


def _get_used_code(grader: SubmissionGrader, function: GradedFunction) -> str:
    """Return the statements that `function` may run, with the imports that they use."""
    definitions = grader.runner.load_result.definitions
    spans = [
        span
        for name in function.tested_function_names
        if (definition := definitions.get(name))
        for span in definition.dependency_spans or [definition.span, *definition.helper_spans]
    ]
    code = "\n".join(map(grader.submission.get_text, spans))
    used_names = {*_NAME.findall(code), "*"} - {"as"}
    imports = [
        statement[0]
        for source in grader.submission.sources
        for statement in _IMPORT_STATEMENT.finditer("\n".join(source.cells))
        if used_names.intersection(_NAME.findall(statement[1]))
    ]
    return "\n".join([*imports, code])


def _match_reason(reason_by_pattern: dict[str, str], text: str) -> str | None:
    for pattern, reason in reason_by_pattern.items():
        if re.search(pattern, text):
            return reason
    return None
