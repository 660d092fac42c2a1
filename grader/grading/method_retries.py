"""Retries code that uses graded methods, so that one mistake in a class costs points once.

Methods may depend on each other in a cycle: the scenario of `predict` calls `fit`, which calls
`self.predict`. So the methods of a class are judged together. Each one that fails as submitted is
a suspect, until it passes with the other suspects corrected. A method is corrected:

1. by its reference, which gets the instance's attributes as plain data;
2. or else by its verified patch, which also suits attributes that the solution does not have.

A handout has no references. There a patch only shows which method is to blame.
"""

__lazy_modules__ = ["grader.repair.patch"]

import re
from collections.abc import Callable, Collection, Sequence

from grader.grading.retries import (
    ConfiguredRun,
    FindPatches,
    RetryPolicy,
    get_non_data_dependencies,
    rank_run,
)
from grader.models.answer_key import GradedFunction
from grader.models.names import get_method_name, get_top_level_name
from grader.repair.patch import Patch
from grader.sandbox.protocol import StatementPatch


class MethodRetryPolicy:
    """Finds the best run of each method, and of each function that uses one.

    `has_passed` and `find_patches` are asked only about code that precedes the class in the course.
    """

    def __init__(
        self,
        policy: RetryPolicy,
        *,
        has_passed: Callable[[str], bool],
        find_patches: FindPatches,
        search_for_patch: Callable[[ConfiguredRun], Patch | None],
    ) -> None:
        self._policy = policy
        self._key = policy.key
        self._has_passed = has_passed
        self._find_earlier_patches = find_patches
        self._search_for_patch = search_for_patch
        self._runs: dict[str, ConfiguredRun] = {}
        self._retries: dict[object, ConfiguredRun] = {}  # By name and corrections.
        # Those whose retry is in progress. They are presumed correct, so they get no patch.
        self._retried_names: list[str] = []

    def applies_to(self, function: GradedFunction) -> bool:
        """Return whether `function` is a class or a method, or uses one."""
        definition = self._policy.runner.load_result.definitions[function.name]
        return any(
            other.scenario
            for other in map(self._key.find_function, (function.name, *definition.used_functions))
            if other
        )

    def find_best_run(self, function: GradedFunction) -> ConfiguredRun:
        if function.name not in self._runs:
            self._judge_class(self._list_siblings(function.name))
        return self._runs[function.name]

    def _judge_class(self, names: list[str]) -> None:
        """Record the best run of each of `names` that is defined."""
        definitions = self._policy.runner.load_result.definitions
        defined_names = [name for name in names if name in definitions]
        runs = {name: self._run_submitted_code(name) for name in defined_names}
        suspects = [
            name
            for name in names
            if name not in runs or not runs[name].test_run.has_correct_behavior
        ]
        # If either of two methods can be cleared, as by a patch of a shared helper, the later is.
        while cleared_name := next(
            (
                name
                for name in reversed(suspects)
                if name in runs and self._retry_tests(name, suspects).passed
            ),
            None,
        ):
            runs[cleared_name] = self._retry_tests(cleared_name, suspects)
            suspects.remove(cleared_name)
        for name in defined_names:
            run = self._retry_tests(name, suspects)
            if run.passed or name in suspects:
                runs[name] = run
        for name in defined_names:
            self._runs[name] = self._settle_blocking(name, runs[name], suspects)

    def _retry_tests(self, name: str, suspects: Collection[str]) -> ConfiguredRun:
        """Return the run of `name` with its failing dependencies corrected, or else blocked."""
        run = self._run_submitted_code(name)
        if run.passed or self._policy.runner.load_result.definitions[name].load_error:
            return run
        failing_names = self._list_failing_dependencies(name, suspects)
        if not failing_names or run.test_run.failed_by_rule:
            return run
        retry = self._run_with_corrections(run, failing_names, {})
        if retry.passed:
            return retry
        self._retried_names.append(name)
        patches_by_name = {
            other: patches
            for other in failing_names
            if (patches := self._find_patches(other, suspects))
        }
        self._retried_names.pop()
        if patches_by_name:
            patched_retry = self._run_with_corrections(run, failing_names, patches_by_name)
            if patched_retry.passed or retry.blocked_by:
                retry = patched_retry
        return retry if retry.blocked_by or rank_run(retry) >= rank_run(run) else run

    def _run_with_corrections(
        self,
        run: ConfiguredRun,
        failing_names: list[str],
        patches_by_name: dict[str, Sequence[StatementPatch]],
    ) -> ConfiguredRun:
        """Repeat `run` with the patches, and with references for the other `failing_names`."""
        replaced_names = [name for name in failing_names if name not in patches_by_name]
        if replaced_names and not self._key.references:
            return run._replace(blocked_by=tuple(replaced_names))
        if classless_names := list(filter(self._lacks_class, replaced_names)):
            return run._replace(blocked_by=tuple(classless_names))
        name = run.test_run.function.name
        identity = (name, *replaced_names, *map(tuple, patches_by_name.values()))
        if identity not in self._retries:
            self._retries[identity] = self._policy.run_with_replacements(
                run, replaced_names, patches_by_name
            )
        retry = self._retries[identity]
        blocked_by = get_non_data_dependencies(retry)
        if not retry.passed and not blocked_by:
            blocked_by = self._find_private_state_owners(name, replaced_names)
        return run._replace(blocked_by=tuple(blocked_by)) if blocked_by else retry

    def _find_patches(
        self, name: str, suspects: Collection[str]
    ) -> Sequence[StatementPatch] | None:
        """Return the verified patch of the failing dependency `name`, if there is one."""
        if name not in suspects:
            return self._find_earlier_patches(name)
        is_defined = name in self._policy.runner.load_result.definitions
        if name in self._retried_names or not is_defined:
            return None
        run = self._retry_tests(name, suspects)
        patch = None if run.passed or run.test_run.failed_by_rule else self._search_for_patch(run)
        return patch.statement_patches if patch and patch.is_verified else None

    def _settle_blocking(self, name: str, run: ConfiguredRun, suspects: list[str]) -> ConfiguredRun:
        """Return `run`, blocked if a handout needed a patch, and without cyclic blocking."""
        submitted_run = self._run_submitted_code(name)
        if not self._key.references and run.replaced_dependencies:
            run = submitted_run._replace(blocked_by=tuple(run.replaced_dependencies))
        if not run.blocked_by or name not in suspects:
            return run
        # With references, the later method of a cycle stays blocked, so that it gets a review flag.
        has_own_patch = bool(self._find_patches(name, suspects))
        blocked_by = tuple(
            other
            for other in run.blocked_by
            if other not in suspects
            or name not in self._list_failing_dependencies(other, suspects)
            or (
                self._key.references
                and not has_own_patch
                and suspects.index(other) < suspects.index(name)
            )
        )
        return submitted_run._replace(blocked_by=blocked_by)

    def _find_private_state_owners(self, name: str, replaced_names: list[str]) -> list[str]:
        """Return the replaced methods whose references may lack an attribute that `name` needs."""
        definitions = self._policy.runner.load_result.definitions
        needed_attributes = {
            attribute
            for user in (name, *definitions[name].used_functions)
            if user in definitions and user not in replaced_names
            for attribute in definitions[user].attribute_names
        }
        owners = []
        for other in replaced_names:
            solution = "\n".join(self._key.references[other].modules.values())
            attributes = needed_attributes - set(re.findall(r"\.(\w+)", solution))
            if other in definitions:
                attributes.intersection_update(definitions[other].attribute_names)
            if attributes and self._key.get_function(other).scenario:
                owners.append(other)
        return owners

    def _list_failing_dependencies(self, name: str, suspects: Collection[str]) -> list[str]:
        definition = self._policy.runner.load_result.definitions.get(name)
        if definition is None:
            return []
        siblings = self._list_siblings(name)
        names = self._key.function_names
        earlier_names = names[: names.index(siblings[0])]
        return [
            other
            for other in names
            if other != name and other in definition.used_functions
            if other in suspects or (other in earlier_names and not self._has_passed(other))
        ]

    def _lacks_class(self, name: str) -> bool:
        """Return whether `name` is a method of a class that the submission does not have."""
        load_result = self._policy.runner.load_result
        found_names = {*load_result.definitions, *load_result.stubs}
        return bool(get_method_name(name)) and found_names.isdisjoint(self._list_siblings(name))

    def _list_siblings(self, name: str) -> list[str]:
        """Return the graded methods of the class of `name`, or just `name` if it is no method."""
        class_name = get_top_level_name(name)
        return [each for each in self._key.function_names if get_top_level_name(each) == class_name]

    def _run_submitted_code(self, name: str) -> ConfiguredRun:
        return self._policy.run_submitted_code(self._key.get_function(name))
