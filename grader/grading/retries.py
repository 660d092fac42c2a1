"""Runs a function's tests, and retries them when the fault may lie outside the function.

In order, a failing function is retried:

1. with its globals as they were at its definition, if later code reassigned them;
2. with its dependencies' results converted, if those are accepted but of a nonstandard type;
3. with correct versions of its failing dependencies: their verified patches, or their references.

A retry replaces the earlier run only if it does no worse, so none can lower a score.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from grader.grading.rule_enforcement import add_row_loop
from grader.grading.runner import FunctionRunner, RunOptions, SubmissionRunner
from grader.models.answer_key import GradedFunction
from grader.models.case_results import TestRun
from grader.models.names import get_top_level_name
from grader.sandbox.protocol import StatementPatch
from grader.scoring import compute_passed_share

# Returns the patches that make the named dependency correct: [] if it is, None if none are known.
FindPatches = Callable[[str], Sequence[StatementPatch] | None]


class ConfiguredRun(NamedTuple):
    """A test run, with the conditions that it was made under."""

    options: RunOptions
    test_run: TestRun
    size_limit: float  # The largest count in its code that could be a hidden size limit.
    # The failing dependencies that could not be corrected. If any, the function is blocked.
    blocked_by: tuple[str, ...] = ()

    @property
    def passed(self) -> bool:
        return self.test_run.passed

    @property
    def replaced_dependencies(self) -> list[str]:
        """The dependencies that were replaced by their references, or patched."""
        return [*self.options.load_options.replaced_functions, *self.options.patched_dependencies]


class RetryPolicy:
    """Finds the best run of each function of one submission."""

    def __init__(self, runner: SubmissionRunner) -> None:
        self.runner = runner
        self.key = runner.key
        self._submitted_runs: dict[str, ConfiguredRun] = {}

    def run_submitted_code(self, function: GradedFunction) -> ConfiguredRun:
        """Return the best run that uses only the learner's code: retries 1 and 2. It is cached."""
        if function.name not in self._submitted_runs:
            definition = self.runner.load_result.definitions[function.name]
            options = RunOptions(self.runner.select_load_options([function.name]))
            run = self._run_tests(function, options)
            if not run.passed and not definition.load_error:
                if definition.rebound_globals:
                    run = self._retry_tests(run, options._replace(restore_globals=True))
                run = self._retry_with_normalized_dependencies(run)
            self._submitted_runs[function.name] = run
        return self._submitted_runs[function.name]

    def retry_with_correct_dependencies(
        self, run: ConfiguredRun, has_passed: Callable[[str], bool], find_patches: FindPatches
    ) -> ConfiguredRun:
        """Return the better of `run` and retry 3, or `run` marked as blocked.

        A handout has no references, and so no such retry.
        """
        function = run.test_run.function
        if run.passed or self.runner.load_result.definitions[function.name].load_error:
            return run
        if run.test_run.failed_by_rule:  # No other dependency could correct that.
            return run
        # A dependency that is correct but slow may be to blame for a timeout.
        is_too_slow = run.test_run.is_too_slow and bool(self.key.references)
        replaced_names = [
            name for name in self._get_dependencies(function) if is_too_slow or not has_passed(name)
        ]
        if not replaced_names:
            return run
        if not self.key.references:
            return run._replace(blocked_by=tuple(replaced_names))
        if not is_too_slow and (
            patched := self._retry_with_patches(run, replaced_names, find_patches)
        ):
            return patched
        return self._retry_with_references(run, replaced_names, find_patches)

    def run_final_check(self, final_check: GradedFunction) -> ConfiguredRun:
        """Run `final_check` with every retry that its functions have needed."""
        options = self.merge_run_options(final_check.tested_function_names)
        return self._run_tests(final_check, options)

    def merge_run_options(self, function_names: list[str]) -> RunOptions:
        """Return options with every retry that one of `function_names` has needed so far."""
        all_options = [
            self._submitted_runs[name].options
            for name in function_names
            if name in self._submitted_runs
        ]
        normalized_names = {
            name for options in all_options for name in options.normalized_dependencies
        }
        return RunOptions(
            self.runner.select_load_options(function_names),
            restore_globals=any(options.restore_globals for options in all_options),
            normalized_dependencies=tuple(sorted(normalized_names)),
        )

    def find_nonstandard_type(self, name: str) -> str:
        """Return a description, such as "a column", if a function's correct results need one."""
        function = self.key.find_function(name)
        if function is None or function.scenario or name not in self.runner.load_result.definitions:
            return ""
        for case_result in self.run_submitted_code(function).test_run.case_results:
            if case_result.is_correct and case_result.call_result.nonstandard_type:
                return case_result.call_result.nonstandard_type
        return ""

    def run_with_replacements(
        self,
        run: ConfiguredRun,
        replaced_names: list[str],
        patches_by_name: dict[str, Sequence[StatementPatch]],
    ) -> ConfiguredRun:
        """Repeat `run`, calling the references of `replaced_names` and applying the patches."""
        function = run.test_run.function
        usable_names = tuple(
            name for name in replaced_names if not self._may_compute_answer(name, function)
        )
        options = run.options._replace(
            load_options=replace(run.options.load_options, replaced_functions=usable_names),
            patched_dependencies=tuple(patches_by_name),
            patches=tuple(patch for patches in patches_by_name.values() for patch in patches),
        )
        retry = self._run_tests(function, options)
        if get_non_data_dependencies(retry):
            return retry
        return self._keep_dependency_loop(run, self._retry_with_normalized_dependencies(retry))

    def _retry_with_patches(
        self, run: ConfiguredRun, dependency_names: list[str], find_patches: FindPatches
    ) -> ConfiguredRun | None:
        """Return a run that passes with the verified patches of `dependency_names`, or None.

        That is much faster than calling references in another process. A failure is not used,
        because its evidence could reveal a patch.
        """
        definitions = self.runner.load_result.definitions
        patches_by_name = {}
        for name in dependency_names:
            patches = find_patches(name)
            # A patch of a helper could also correct a fault that the caller shares.
            if not patches or any(span != definitions[name].span for span, _ in patches):
                return None
            patches_by_name[name] = patches
        retry = self.run_with_replacements(run, [], patches_by_name)
        return retry if retry.passed else None

    def _retry_with_references(
        self, run: ConfiguredRun, replaced_names: list[str], find_patches: FindPatches
    ) -> ConfiguredRun:
        """Return the better of `run` and a retry with references, or `run` marked as blocked.

        A reference runs in another process, so it can serve only calls with plain data. Any other
        dependency stays the learner's own, with its verified patch.
        """
        patches_by_name: dict[str, Sequence[StatementPatch]] = {}
        retry = self.run_with_replacements(run, replaced_names, patches_by_name)
        while non_data_names := get_non_data_dependencies(retry):
            for name in non_data_names:
                replaced_names.remove(name)
                patches = find_patches(name)
                if patches is None:
                    return run._replace(blocked_by=(name,))
                if patches:
                    patches_by_name[name] = patches
            retry = self.run_with_replacements(run, replaced_names, patches_by_name)
        has_changed = retry.test_run.call_results != run.test_run.call_results
        return retry if has_changed and rank_run(retry) >= rank_run(run) else run

    def _keep_dependency_loop(self, run: ConfiguredRun, retry: ConfiguredRun) -> ConfiguredRun:
        """Return `retry` with the row loop of `run`, if a replaced dependency has hidden it."""
        loop = run.test_run.row_loop
        definitions = self.runner.load_result.definitions
        if loop and any(
            definitions[name].span.contains_start_of(loop.span)
            for name in definitions.keys() & retry.replaced_dependencies
        ):
            return retry._replace(test_run=add_row_loop(retry.test_run, loop))
        return retry

    def _may_compute_answer(self, name: str, function: GradedFunction) -> bool:
        """Return whether `function` could get its result from the reference of `name`.

        That takes a reference that calls the solution of `function`. A method's scenario may still
        call such a reference, because it also calls the learner's method itself.
        """
        reference = self.key.references[name]
        class_name = get_top_level_name(function.name)
        if get_top_level_name(name) == class_name:
            called_names = self.runner.load_result.definitions[function.name].called_functions
            return function.name in reference.called_methods and name in called_names
        solution = self.key.references[function.name].source
        if function.scenario:
            solution = f"class {class_name}"
        return solution in "".join(reference.modules.values())

    def _retry_with_normalized_dependencies(self, run: ConfiguredRun) -> ConfiguredRun:
        if run.passed:
            return run
        names = tuple(
            name
            for name in self._get_dependencies(run.test_run.function)
            if name not in run.options.load_options.replaced_functions
            and self.find_nonstandard_type(name)
        )
        if not names:
            return run
        return self._retry_tests(run, run.options._replace(normalized_dependencies=names))

    def _retry_tests(self, run: ConfiguredRun, options: RunOptions) -> ConfiguredRun:
        """Return a new run with `options` if it ranks higher than `run`, and otherwise `run`."""
        retry = self._run_tests(run.test_run.function, options)
        return retry if rank_run(retry) > rank_run(run) else run

    def _run_tests(self, function: GradedFunction, options: RunOptions) -> ConfiguredRun:
        function_runner = FunctionRunner(self.runner, function, options)
        return ConfiguredRun(options, function_runner.run_tests(), function_runner.size_limit)

    def _get_dependencies(self, function: GradedFunction) -> list[str]:
        """Return the course's earlier functions that the learner's `function` uses."""
        used_names = self.runner.load_result.definitions[function.name].used_functions
        names = [name for name in self.key.function_names if name not in self.key.variable_names]
        return [name for name in names[: names.index(function.name)] if name in used_names]


def rank_run(run: ConfiguredRun) -> tuple[float, bool]:
    """Return a sort key: more points are better, and then a wrong value is better than an error."""
    has_error = not run.passed and run.test_run.first_failure.call_result.error is not None
    return compute_passed_share(run.test_run), not has_error


def get_non_data_dependencies(run: ConfiguredRun) -> list[str]:
    """Return the replaced functions whose arguments or results were not plain data, sorted."""
    reported_names = {
        name for result in run.test_run.call_results for name in result.non_data_dependencies
    }
    return sorted(reported_names.intersection(run.options.load_options.replaced_functions))
