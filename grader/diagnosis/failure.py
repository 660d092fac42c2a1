"""The input of every diagnosis rule."""

from collections.abc import Sequence
from typing import NamedTuple

from grader.analysis.starter_code import NO_GIVEN_CODE, GivenCode
from grader.diagnosis.parsed_function import ParsedFunction, parse_function
from grader.models.call_result import CallResult, Definition
from grader.models.case_results import TestRun
from grader.models.submission import Submission

_MAX_PARSED_HELPERS = 10


class Failure(NamedTuple):
    """Everything that a rule may read."""

    test_run: TestRun
    definition: Definition | None  # None for a final check.
    submission: Submission
    # The results of extra calls, which `grading.diagnostics` makes if a rule needs them.
    traced_call: CallResult | None = None  # The first failing call, with a trace.
    repeated_calls: Sequence[CallResult] = ()  # The first failing call again.
    given_code: GivenCode = NO_GIVEN_CODE

    @property
    def code(self) -> ParsedFunction | None:
        """The graded function, or None if it cannot be analyzed."""
        if self.definition is None or self.definition.load_error:
            return None
        return parse_function(self.definition.span, self.submission.get_text(self.definition.span))

    @property
    def result_code(self) -> ParsedFunction | None:
        """`code`, unless a scenario compares something other than what it returns."""
        scenario = self.test_run.function.scenario
        return None if scenario and not scenario.returns_method_result else self.code

    @property
    def helpers(self) -> list[ParsedFunction]:
        """The learner's own functions that the graded one uses."""
        spans = self.definition.helper_spans[:_MAX_PARSED_HELPERS] if self.definition else []
        helpers = (parse_function(span, self.submission.get_text(span)) for span in spans)
        return list(filter(None, helpers))

    @property
    def functions(self) -> list[ParsedFunction]:
        """`code` and `helpers`."""
        return [self.code, *self.helpers] if self.code else self.helpers
