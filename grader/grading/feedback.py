"""Builds the FunctionResult for each status. Nothing here runs learner code or awards points."""

# Only an incorrect function needs these.
__lazy_modules__ = [
    "grader.diagnosis.refinement",
    "grader.diagnosis.rejections",
    "grader.diagnosis.rule_violations",
    "grader.repair.patch",
    "grader.reporting.evidence",
]

from collections.abc import Sequence

from msgspec.structs import replace

from grader.analysis.starter_code import GivenCode
from grader.diagnosis.messages import Diagnosis, add_sentence, apply_array_hints, build_diagnosis
from grader.diagnosis.refinement import refine_diagnosis
from grader.diagnosis.rejections import add_validator_message
from grader.diagnosis.rule_violations import describe_row_loop, describe_rules, diagnose_violation
from grader.escaping import escape_control_characters
from grader.grading.retries import ConfiguredRun
from grader.models.answer_key import GradedFunction
from grader.models.call_result import CallError, Definition, TraceEvent
from grader.models.case_results import TestRun
from grader.models.grade import Evidence, FunctionResult, Status, round_points
from grader.models.starter import Starter
from grader.models.submission import SourceSpan, Submission
from grader.phrases import join_phrases
from grader.repair.patch import Patch
from grader.reporting.evidence import (
    build_evidence,
    describe_error,
    format_relevant_trace,
    format_traceback,
)
from grader.reporting.listings import build_enclosing_listing, build_listing
from grader.scoring import Score, compute_passed_share, find_starter_check_ids


class FeedbackBuilder:
    """Builds results for `function`, whose `definition` is None if there is no code to show."""

    def __init__(
        self,
        function: GradedFunction,
        definition: Definition | None,
        submission: Submission,
        given_code: GivenCode,
    ) -> None:
        self.function = function
        self.definition = definition
        self.submission = submission
        self.given_code = given_code
        self._code_spans = [definition.span, *definition.helper_spans] if definition else []

    def build_not_started_result(
        self, diagnosis: Diagnosis | None, stub_span: SourceSpan | None
    ) -> FunctionResult:
        """Return the result of an undefined function. `diagnosis` is, say, a misspelled name."""
        name = self.function.name
        result = self._build_result("not_started", Score(0))
        result.location = escape_control_characters(self.submission.format_location(stub_span))
        if diagnosis:
            self._add_diagnosis(result, diagnosis)
            for span in diagnosis.highlights:
                result.location = escape_control_characters(self.submission.format_location(span))
                result.listings.append(build_enclosing_listing(span, self.submission))
            return result
        is_bug_fix = stub_span is not None and self.given_code.starter.is_bug_fix
        advice = build_diagnosis("not-changed" if is_bug_fix else "not-started").advice
        if stub_span is None and self.submission.is_kernel:
            result.message = (
                f"The cell that defines {name} has not been run. After a restart, run your cells "
                "again from the top."
            )
        else:
            result.message = f"{name} {advice.summary}"
        if self.function.rules:
            result.message += f" {describe_rules(self.function.rules)}"
        result.hints = list(self.function.hints or advice.hints)
        return result

    def build_blocked_result(self, blocked_by: Sequence[str], score: Score) -> FunctionResult:
        """Return the result of a function or final check whose dependencies are incorrect."""
        result = self._build_result("blocked", score)
        if self.function.is_final_check:
            result.message = (
                f"The final check runs once {_join_names_with_verb(blocked_by)} correct."
            )
        else:
            result.message = format_blocked_message(self.function.name, blocked_by)
        return result

    def build_passed_result(self, run: ConfiguredRun, score: Score) -> FunctionResult:
        result = self._build_result("passed", score)
        result.replaced_dependencies = run.replaced_dependencies
        return result

    def build_violation_result(self, run: ConfiguredRun, score: Score) -> FunctionResult:
        """Return the result of a run that `failed_by_rule`, which has no failing call to show."""
        assert self.definition
        diagnosis = diagnose_violation(run.test_run, self.definition.span, self.submission)
        result = self._build_result("failed", score, diagnosis.highlights, diagnosis.caption)
        self._add_diagnosis(result, diagnosis)
        _add_check_lists(result, run.test_run, self.given_code.starter)
        result.replaced_dependencies = run.replaced_dependencies
        return result

    def build_failed_result(
        self,
        run: ConfiguredRun,
        score: Score,
        *,
        diagnosis: Diagnosis,
        patch: Patch | None,
        trace: list[TraceEvent],
    ) -> FunctionResult:
        """Return the result of a failed run, with its likeliest faulty code highlighted."""
        result = self._build_result("failed", score, *self._select_highlights(diagnosis, patch))
        result.edit_count = patch.edit_count if patch else None
        result.evidence = self._build_evidence(run.test_run, diagnosis.error)
        result.evidence.variable_trace = format_relevant_trace(
            trace, run.test_run, self.definition, self.submission
        )
        if patch and patch.is_verified:
            diagnosis = refine_diagnosis(diagnosis, patch)
            if self.function.uses_arrays:
                diagnosis = apply_array_hints(diagnosis)
        if loop := run.test_run.row_loop:
            clause = describe_row_loop(loop, self.submission)
            diagnosis = add_sentence(diagnosis, f"It must also be vectorized, but {clause}.")
        self._add_diagnosis(result, add_validator_message(diagnosis, run.test_run))
        _add_check_lists(result, run.test_run, self.given_code.starter)
        result.replaced_dependencies = run.replaced_dependencies
        return result

    def _build_result(
        self, status: Status, score: Score, highlights: Sequence[SourceSpan] = (), caption: str = ""
    ) -> FunctionResult:
        """Return a result with its score and its code listings, but no message."""
        other_lines = [
            SourceSpan(span.source_index, span.cell_index, span.first_line, span.first_line)
            for span in highlights
            if not self._is_in_own_code(span)
        ]
        first_span = next(iter([*highlights, *self._code_spans]), None)
        return FunctionResult(
            status=status,
            score=score.points,
            max_score=round_points(self.function.points),
            near_miss_points=score.near_miss_points,
            location=escape_control_characters(self.submission.format_location(first_span)),
            listings=[
                build_listing(span, self.submission, highlights, caption)
                for span in self._code_spans + other_lines
            ],
        )

    def _select_highlights(
        self, diagnosis: Diagnosis, patch: Patch | None
    ) -> tuple[Sequence[SourceSpan], str]:
        """Return the code to highlight, and a caption that says what is known about it."""
        # A patch highlights a given line only to insert code next to it.
        patch_highlights = self.given_code.remove_spans(patch.highlights) if patch else []
        if patch and patch.is_verified:
            if len(patch_highlights) < len(patch.highlights):
                return patch_highlights, "an edit here is needed, but is not enough"
            if patch.has_row_loop:
                return patch_highlights, "editing this makes the results correct"
            if len(patch_highlights) == 1:
                return patch_highlights, "one edit here makes every check pass"
            return patch_highlights, "an edit at each mark makes every check pass"
        if diagnosis.highlights and not diagnosis.caption:
            return diagnosis.highlights, "the message is about this code"
        if raising_frames := self._find_raising_frames(diagnosis.error):
            return raising_frames, "Python stops here"
        if patch_highlights:
            return patch_highlights, "an edit here improves the results, but is not enough"
        return diagnosis.highlights, diagnosis.caption

    def _add_diagnosis(self, result: FunctionResult, diagnosis: Diagnosis) -> None:
        """Set the mistake id, the message and the hints of `result`."""
        advice = diagnosis.advice
        message = diagnosis.format_message(self.function.name)
        result.mistake_id = None if advice.id == "unexplained" else advice.id
        result.summary = advice.summary
        result.message = escape_control_characters(message)
        result.hints = list(advice.hints or build_diagnosis("unexplained").advice.hints)

    def _build_evidence(self, test_run: TestRun, error: CallError | None) -> Evidence:
        """Describe the first failing call, or `error` alone if it occurred while loading."""
        definition = self.definition
        if error and definition and error in (definition.load_error, definition.dedent_error):
            traceback = format_traceback(error, self.submission)
            return Evidence(actual=describe_error(error), traceback=traceback)
        evidence = build_evidence(self.function, test_run.first_failure, self.submission)
        if error and error != test_run.first_failure.call_result.error:  # The function caught it.
            evidence.actual += f" (on the way, it {describe_error(error)})"
            evidence.traceback = format_traceback(error, self.submission)
        if error and any(map(self.given_code.contains_span, error.frames)):
            own_error = replace(error, frames=self.given_code.remove_spans(error.frames))
            evidence.traceback = format_traceback(own_error, self.submission)
        return evidence

    def _find_raising_frames(self, error: CallError | None) -> list[SourceSpan]:
        """Return the innermost frame of `error` to highlight, or [] if it has none.

        A frame of this function or its helpers is preferred, because another of the course's
        functions is judged by itself. A given line is never highlighted.
        """
        frames = error.frames if error else []
        if own_frames := [frame for frame in frames if self._is_in_own_code(frame)]:
            return self.given_code.remove_spans(own_frames)[-1:]
        return [frame for frame in frames if self.submission.get_lines(frame)][-1:]

    def _is_in_own_code(self, span: SourceSpan) -> bool:
        return any(code_span.contains_start_of(span) for code_span in self._code_spans)


def format_blocked_message(function_name: str, blocked_by: Sequence[str]) -> str:
    return f"{function_name} cannot be checked until {_join_names_with_verb(blocked_by)} correct."


def _join_names_with_verb(names: Sequence[str]) -> str:
    """Return "f is" or "f and g are"."""
    verb = "is" if len(names) == 1 else "are"
    return f"{join_phrases(names)} {verb}"


def _add_check_lists(result: FunctionResult, test_run: TestRun, starter: Starter) -> None:
    """Set the checks of `result` that failed, and those that earn nothing without having failed."""
    result.failed_check_titles = [check.title for check in test_run.failed_checks]
    result.failed_check_ids = [check.id for check in test_run.failed_checks]
    result.starter_check_ids = find_starter_check_ids(test_run, starter)
    has_points = compute_passed_share(test_run, starter) > 0
    for index, check in enumerate(test_run.function.checks):
        passed = test_run.check_verdicts[index]
        is_starter_check = check.id in result.starter_check_ids
        is_counted = passed and has_points and not is_starter_check
        if not is_counted and check.id not in result.failed_check_ids:
            result.unjudged_check_titles.append(check.title)
            result.unjudged_check_ids.append(check.id)
            result.unjudged_reasons.append(
                _explain_unjudged_check(test_run, index, is_starter_check)
            )


def _explain_unjudged_check(test_run: TestRun, check_index: int, is_starter_check: bool) -> str:
    """Return why a check that was not seen to fail earns nothing."""
    if is_starter_check:
        return "the starter code already passes this"
    if test_run.check_verdicts[check_index]:
        return "a check of fixed examples counts only once a check with generated inputs passes"
    has_incorrect_value = any(
        case_result.position[0] == check_index and not case_result.is_correct
        for case_result in test_run.case_results
    )
    if has_incorrect_value:
        return "this counts only once the returned value is correct too"
    return "not run, because an earlier call did not finish"
