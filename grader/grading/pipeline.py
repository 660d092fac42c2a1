"""Grades one submission. `SubmissionGrader.grade_function` has the steps, in order."""

# Only an incorrect function needs these, which are half of the modules of a command.
__lazy_modules__ = [
    "grader.diagnosis.failure",
    "grader.diagnosis.given_code",
    "grader.diagnosis.likely_mutations",
    "grader.diagnosis.rules",
    "grader.grading.diagnostics",
    "grader.repair.patch",
    "grader.repair.search",
]

from collections.abc import Sequence
from functools import cached_property

from grader.analysis.starter_code import GivenCode, find_given_code
from grader.diagnosis.failure import Failure
from grader.diagnosis.given_code import redirect_blame
from grader.diagnosis.likely_mutations import predict_mistake_ids
from grader.diagnosis.messages import Diagnosis
from grader.diagnosis.missing_definitions import diagnose_missing_functions
from grader.diagnosis.rules import diagnose_failure
from grader.escaping import escape_control_characters
from grader.grading.diagnostics import collect_diagnostics
from grader.grading.feedback import FeedbackBuilder
from grader.grading.method_retries import MethodRetryPolicy
from grader.grading.notes import GradingRecord, build_notes
from grader.grading.retries import ConfiguredRun, RetryPolicy
from grader.grading.review_flags import build_review_flags
from grader.grading.runner import FunctionRunner, RunOptions, SubmissionRunner
from grader.grading.variables import grade_variable
from grader.models.answer_key import AnswerKey, GradedFunction, PlotSpec
from grader.models.call_result import CallResult, PlotSeries, TraceEvent
from grader.models.grade import FunctionResult, SubmissionResult
from grader.models.submission import Submission
from grader.models.values import Argument
from grader.repair.patch import Patch
from grader.repair.search import search_for_patch
from grader.sandbox.protocol import LoadOptions, StatementPatch
from grader.sandbox.sandbox import Sandbox
from grader.scoring import Score, compute_score, compute_total_score
from grader.submission.normalize import normalize_submission


class SubmissionGrader:
    """Grades the functions of one submission on demand.

    The output of each step that uses the sandbox is kept, so grading a function again runs no code.
    """

    def __init__(
        self, key: AnswerKey, submission: Submission, sandbox: Sandbox, use_fast_paths: bool = True
    ) -> None:
        self.key = key
        self.submission = normalize_submission(submission)
        self.read_errors = [escape_control_characters(error) for error in submission.read_errors]
        self.runner = SubmissionRunner(key, self.submission, sandbox, use_fast_paths)
        self._retry_policy = RetryPolicy(self.runner)
        self._method_policy = MethodRetryPolicy(
            self._retry_policy,
            has_passed=self._has_passed,
            find_patches=self._find_dependency_patches,
            search_for_patch=self._search_for_patch,
        )
        self._patches_by_run: dict[tuple[str, RunOptions], Patch | None] = {}
        # Each by function name.
        self.runs: dict[str, ConfiguredRun] = {}
        self.patches: dict[str, Patch | None] = {}  # None if the search found nothing.
        self._diagnoses: dict[str, Diagnosis] = {}
        self._traces: dict[str, list[TraceEvent]] = {}
        self._failed_dependencies: set[str] = set()

    def grade_function(
        self, function: GradedFunction, should_search: bool = True
    ) -> FunctionResult:
        """Return the score and the feedback for `function`, which may be a final check.

        Without `should_search`, the status is the same and comes sooner, but there is no patch, and
        so no faulty line or near-miss credit.
        """
        # 1. Load the submission.
        load_result = self.runner.load_result
        if function.variable:
            return self._grade_variable(function)
        definition = load_result.definitions.get(function.name)
        given_code = self._find_given_code(function)
        feedback = FeedbackBuilder(function, definition, self.submission, given_code)
        if function.is_final_check:
            if blocked_by := self._find_incorrect_functions(function.tested_function_names):
                return feedback.build_blocked_result(blocked_by, Score(0))
        elif definition is None:
            cause = self._missing_function_diagnoses.get(function.name)
            return feedback.build_not_started_result(cause, load_result.stubs.get(function.name))

        # 2. Run the tests, and retry them if the fault may lie outside the function.
        run = self._run_tests_with_retries(function)
        if run.passed:
            return feedback.build_passed_result(run, compute_score(run.test_run))
        if run.test_run.failed_by_rule:
            score = compute_score(run.test_run, starter=given_code.starter)
            return feedback.build_violation_result(run, score)
        if run.blocked_by:
            # A handout cannot retry with references, so it shows no score until nothing blocks.
            score = (
                compute_score(run.test_run, starter=given_code.starter)
                if self.key.references
                else Score(0)
            )
            return feedback.build_blocked_result(run.blocked_by, score)

        # 3. Collect diagnostics, and name the mistake.
        diagnosis = self._diagnose_run(run)

        # 4. Search for a patch. Without one, trace the failing call's variables.
        patch, trace = None, []
        if should_search and definition:
            patch = self.patches[function.name] = self._search_for_patch(run)
            if not (patch and patch.is_verified) and not run.test_run.failed_by_mutation:
                trace = self._trace_first_failure(run)

        # 5. Compute the score, and build the feedback. Neither uses the sandbox.
        edit_count = patch.edit_count if patch and patch.is_genuine_attempt else None
        score = compute_score(
            run.test_run,
            self.key.near_miss_share,
            edit_count,
            given_code.starter,
            has_row_loop=bool(patch and patch.has_row_loop),
        )
        return feedback.build_failed_result(
            run, score, diagnosis=diagnosis, patch=patch, trace=trace
        )

    def grade_without_search(self, function: GradedFunction) -> FunctionResult:
        """Return a result with the final status, but no faulty line or near-miss credit."""
        return self.grade_function(function, should_search=False)

    def grade_submission(self) -> SubmissionResult:
        """Grade every function and final check, and add the notes and the review flags."""
        results_by_name = {
            function.name: self.grade_function(function) for function in self._order_functions()
        }
        functions = {
            function.name: results_by_name[function.name] for function in self.key.functions
        }
        shadowed_names = [name for name in functions if self._has_correct_shadowed_version(name)]
        for name in shadowed_names:
            span = self.runner.load_result.definitions[name].shadowed_definition
            location = escape_control_characters(self.submission.format_location(span))
            functions[
                name
            ].message += f" Your version at {location} is correct, but this one replaces it."
        record = self._build_record()
        return SubmissionResult(
            score=compute_total_score(functions.values()),
            max_score=self.key.max_score,
            functions=functions,
            final_checks={
                check.name: results_by_name[check.name] for check in self.key.final_checks
            },
            notes=build_notes(record),
            review_flags=build_review_flags(record, functions, shadowed_names),
        )

    def collect_notes(self) -> list[str]:
        """Return the notes about the submission, and about the functions graded so far."""
        return build_notes(self._build_record())

    def get_failed_prerequisites(self) -> list[GradedFunction]:
        """Return the ungraded functions that a graded one has needed, and that did not pass."""
        return [
            function
            for function in self.key.prerequisites
            if function.name in self._failed_dependencies
        ]

    def draw_submitted_plot(self, plot: PlotSpec, option_values: list[Argument]) -> CallResult:
        """Return the series that the learner's functions give, or the error that prevents that.

        No dependency is replaced by its reference, although grading may have replaced it.
        """
        function_names = plot.script.required_functions
        for function in filter(None, map(self.key.find_function, function_names)):
            for result in self._retry_policy.run_submitted_code(function).test_run.call_results:
                if result.terminated:  # The plot would only use up another timeout.
                    return result
        options = self._retry_policy.merge_run_options(function_names)
        return self.runner.run_plot_script(plot, option_values, options)

    def find_plot_faults(self, plot: PlotSpec) -> tuple[list[str], list[str]]:
        """Return the incorrect functions that `plot` uses, and the missing ones that those use.

        A blocked function is in neither list, because it may be correct.
        """
        definitions = self.runner.load_result.definitions
        used_names = set(plot.script.required_functions)
        for name in used_names & definitions.keys():
            used_names.update(definitions[name].used_functions)
        incorrect_names, missing_names = [], []
        for name in filter(used_names.__contains__, self.key.function_names):
            if name not in definitions:
                if name not in plot.script.required_functions:
                    missing_names.append(name)
            elif function := self.key.find_function(name):
                run = self._run_tests_with_retries(function)
                if not run.passed and not run.blocked_by:
                    incorrect_names.append(name)
        return incorrect_names, missing_names

    def draw_reference_plot(
        self, plot: PlotSpec, option_values: list[Argument]
    ) -> list[PlotSeries]:
        """Return the series that the references give, or [] in a handout, which has none."""
        if not self.key.references:
            return []
        options = RunOptions(LoadOptions(replaced_functions=tuple(plot.script.required_functions)))
        runner = SubmissionRunner(self.key, Submission(), self.runner.client.sandbox)
        return runner.run_plot_script(plot, option_values, options).plot_series

    def _grade_variable(self, variable: GradedFunction) -> FunctionResult:
        """Grade `variable`, and if it fails, again with references for its failing dependencies."""
        assignment = self.runner.load_result.variables.get(variable.name)
        result = grade_variable(variable, assignment, self.submission)
        if result.status != "failed" or assignment is None or variable.has_hidden_answer:
            return result
        replaced_names = tuple(
            name
            for name in assignment.used_functions
            if name in self.key.references and not self._has_passed(name)
        )
        if not replaced_names:
            return result
        options = LoadOptions(replaced_functions=replaced_names, scope=self.runner.scope)
        load_result = self.runner.client.load_submission(options)
        assignment = load_result.variables.get(variable.name) if load_result else None
        retry = grade_variable(variable, assignment, self.submission)
        retry.replaced_dependencies = list(replaced_names)
        return retry if retry.status == "passed" else result

    def _order_functions(self) -> list[GradedFunction]:
        """Return the functions and final checks in the order that starts the fewest workers.

        This runs the tests of every function first, before a search can restart the worker. Those
        that use a failing function come last, because each needs a worker with references.
        """
        definitions = self.runner.load_result.definitions
        defined = [function for function in self.key.functions if function.name in definitions]
        failing_names = {
            function.name
            for function in defined
            if not self._retry_policy.run_submitted_code(function).passed
        }
        first_names = {
            function.name
            for function in defined
            if failing_names.isdisjoint(definitions[function.name].used_functions)
        }
        functions = sorted(
            self.key.functions, key=lambda function: function.name not in first_names
        )
        return functions + self.key.final_checks

    def _run_tests_with_retries(self, function: GradedFunction) -> ConfiguredRun:
        if function.name not in self.runs:
            if function.is_final_check:
                run = self._retry_policy.run_final_check(function)
            elif self._method_policy.applies_to(function):
                run = self._method_policy.find_best_run(function)
            else:
                run = self._retry_policy.retry_with_correct_dependencies(
                    self._retry_policy.run_submitted_code(function),
                    has_passed=self._has_passed,
                    find_patches=self._find_dependency_patches,
                )
            self.runs[function.name] = run
        return self.runs[function.name]

    def _diagnose_run(self, run: ConfiguredRun) -> Diagnosis:
        name = run.test_run.function.name
        if name not in self._diagnoses:
            definition = self.runner.load_result.definitions.get(name)
            given_code = self._find_given_code(run.test_run.function)
            failure = Failure(run.test_run, definition, self.submission, given_code=given_code)
            failure = collect_diagnostics(self._bind_runner(run), failure)
            if failure.traced_call:
                self._traces[name] = failure.traced_call.trace
            self._diagnoses[name] = redirect_blame(diagnose_failure(failure), failure)
        return self._diagnoses[name]

    def _search_for_patch(self, run: ConfiguredRun) -> Patch | None:
        name = run.test_run.function.name
        if (name, run.options) not in self._patches_by_run:
            runner = self._bind_runner(run)
            patch = search_for_patch(
                runner,
                run.test_run,
                definition=self.runner.load_result.definitions[name],
                submission=self.submission,
                predict_mistakes=predict_mistake_ids,
                given_code=self._find_given_code(run.test_run.function),
            )
            if patch and patch.is_verified and runner.find_row_loop(patch.statement_patches):
                patch = patch._replace(has_row_loop=True)
            self._patches_by_run[name, run.options] = patch
        return self._patches_by_run[name, run.options]

    def _trace_first_failure(self, run: ConfiguredRun) -> list[TraceEvent]:
        name = run.test_run.function.name
        if name not in self._traces:
            args = run.test_run.first_failure.case.args
            self._traces[name] = self._bind_runner(run).trace_call(args).trace
        return self._traces[name]

    def _find_given_code(self, function: GradedFunction) -> GivenCode:
        definition = self.runner.load_result.definitions.get(function.name)
        spans = [definition.span, *definition.helper_spans] if definition else []
        return find_given_code(function.starters, function.name, spans, self.submission)

    def _bind_runner(self, run: ConfiguredRun) -> FunctionRunner:
        """Return a runner that calls the function of `run` under the same conditions."""
        return FunctionRunner(self.runner, run.test_run.function, run.options)

    def _has_passed(self, name: str) -> bool:
        """Grade the dependency `name` if it has not been graded, and return whether it passed.

        Breaking a rule costs a dependency its own points, but does not block its callers.
        """
        function = self.key.find_function(name)
        if function is None:
            return False
        if name in self.runs and self.runs[name].passed:
            return True
        if self.grade_function(function, should_search=False).status == "passed":
            return True
        if name in self.runs and self.runs[name].test_run.has_correct_behavior:
            return True
        self._failed_dependencies.add(name)
        return False

    def _find_dependency_patches(self, name: str) -> Sequence[StatementPatch] | None:
        """Return the patches that make `name` correct: [] if it is, and None if none is found."""
        if self._has_passed(name):
            return []
        if function := self.key.find_function(name):
            self.grade_function(function)
        patch = self.patches.get(name)
        return patch.statement_patches if patch and patch.is_verified else None

    def _find_incorrect_functions(self, names: list[str]) -> list[str]:
        """Return those of `names` that fail, or that pass only with a replaced dependency."""
        return [
            name
            for name in names
            if not self._has_passed(name)
            or not all(map(self._has_passed, self.runs[name].replaced_dependencies))
        ]

    def _has_correct_shadowed_version(self, name: str) -> bool:
        """Return whether `name` fails, but an earlier definition in the same file passes."""
        run = self.runs.get(name)
        if run is None or run.passed or run.test_run.terminated or run.test_run.row_loop:
            return False
        span = self.runner.load_result.definitions[name].shadowed_definition
        if span is None:
            return False
        return self._bind_runner(run).run_tests([(span, self.submission.get_text(span))]).passed

    @cached_property
    def _missing_function_diagnoses(self) -> dict[str, Diagnosis]:
        # A given helper is not a misspelling, however similar its name is to a graded one.
        given_names = {
            name
            for function in self.key.functions
            for starter in function.starters
            for name in starter.definitions
        }
        return diagnose_missing_functions(
            self.submission.sources,
            [*self.key.function_names, *sorted(given_names)],
            self.runner.load_result,
        )

    def _build_record(self) -> GradingRecord:
        load_result = self.runner.load_result
        runs = {
            name: run for name, run in self.runs.items() if not run.test_run.function.is_final_check
        }
        return GradingRecord(
            key=self.key,
            submission=self.submission,
            load_result=load_result,
            is_partly_loaded=self.runner.scope == "definitions",
            runs=runs,
            nonstandard_types={
                name: self._retry_policy.find_nonstandard_type(name)
                for run in runs.values()
                for name in run.options.normalized_dependencies
            },
        )
