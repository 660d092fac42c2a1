"""Proves that a validator accepts the solution's results, and rejects trivial ones."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from grader.authoring.errors import CourseDefinitionError, get_definition_location
from grader.authoring.function_spec import FunctionSpec
from grader.authoring.validators import build_return_value_error
from grader.authoring.variants import call_variant
from grader.diagnosis.rejections import describe_verdict
from grader.models.answer_key import GradedFunction, TestCase
from grader.models.call_result import CallResult, Verdict, VerdictKind
from grader.models.values import decode_argument
from grader.reporting.evidence import describe_test_case
from grader.sandbox.client import SandboxClient
from grader.sandbox.validator_client import ValidatorClient
from grader.sandbox.worker.validators import serialize_result

_SEED_COUNT = 5
_USUAL_CONSTANTS: tuple[Any, ...] = (None, 0, 1, True, False, "", [], {})
_MAX_CONSTANT_CHARACTERS = 60  # In an error message.


class ValidatorProver:
    """Tries results on the validator of `function`, in the worker that grading would use."""

    def __init__(self, spec: FunctionSpec, function: GradedFunction, client: SandboxClient) -> None:
        assert spec.validator_function
        self.spec = spec
        self.function = function
        self.client = client
        self._validator = ValidatorClient(client, function)
        self.location = get_definition_location(spec.validator_function)
        # A trivial function that passes these earns points, whatever it does on public checks.
        self.cases = [
            case for check in function.checks if not check.is_public for case in check.cases
        ]

    def require_sound_validator(self) -> None:
        """Raise CourseDefinitionError if the solution fails, or if a trivial function passes."""
        for check in self.function.checks:
            for case in check.cases if check.is_public else ():
                self._require_accepted_solution(case)
        solution_results = [self._require_accepted_solution(case) for case in self.cases]
        for description, results in self._list_trivial_results(solution_results):
            verdicts = (
                self._get_verdict(case, result)
                for case, result in zip(self.cases, results, strict=True)
            )
            if all(verdict.kind == VerdictKind.PASSED for verdict in verdicts):
                raise CourseDefinitionError(
                    f"a version of {self.function.name} that returns {description} passes this "
                    "validator on every generated case. Add an assert that rejects it, or generate "
                    "more varied inputs.",
                    self.location,
                )

    def _require_accepted_solution(self, case: TestCase) -> Any:
        """Return a result of the solution on `case`, after trying several random seeds."""
        for offset in range(1 if case.exceeded_size else _SEED_COUNT):
            result = call_variant(self.spec, self.spec.reference, case.args, offset)
            verdict = self._get_verdict(case, result)
            if verdict.kind != VerdictKind.PASSED:
                raise CourseDefinitionError(
                    f"the solution fails this validator{' for some random seeds' * bool(offset)}, "
                    f"on {describe_test_case(self.function, case).call}. "
                    f"{describe_verdict(verdict)} Correct or relax the validator, or correct the "
                    "solution.",
                    self.location,
                )
        return result

    def _list_trivial_results(self, solution_results: list[Any]) -> Iterator[tuple[str, list[Any]]]:
        """Yield what a trivial function returns: a description, and its result for each case."""
        for constant in [*_USUAL_CONSTANTS, *solution_results]:
            text = " ".join(repr(constant).split())[:_MAX_CONSTANT_CHARACTERS]
            yield f"the constant {text}", [constant] * len(self.cases)
        for number in (0, np.nan):
            results = [_fill_result(result, number) for result in solution_results]
            yield f"{number} for every float", results
        for index, parameter in enumerate(self.function.parameters):
            if all(index < len(case.args) for case in self.cases):
                arguments = [decode_argument(case.args[index]) for case in self.cases]
                yield f"{parameter} unchanged", arguments

    def _get_verdict(self, case: TestCase, result: Any) -> Verdict:
        call_result = CallResult(serialized_value=serialize_result(result))
        self._validator.add_verdict(case.args, call_result)
        assert call_result.verdict
        if call_result.verdict.kind == VerdictKind.RETURNED_VALUE:
            raise build_return_value_error(self.location)
        if call_result.verdict.kind == VerdictKind.LIMIT_EXCEEDED:
            # After a few timeouts, a client would reject every later result without running it.
            self._validator = ValidatorClient(self.client, self.function)
        return call_result.verdict


def _fill_result(result: Any, number: float) -> Any:
    """Return `result` with `number` for each float. Any other value becomes None."""
    if isinstance(result, list | tuple):
        return [_fill_result(item, number) for item in result]
    if isinstance(result, np.ndarray | float) and np.asarray(result).dtype.kind == "f":
        return np.full(np.shape(result), number, dtype=float)
    return None
