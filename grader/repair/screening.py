"""Runs variants in the sandbox, within a budget.

The budget counts compiled nodes, calls, lines, hangs and confirmations, and not seconds, so
the machine's load does not change the result. Callers stop when `remaining_work` reaches 0.
"""

from collections.abc import Sequence
from functools import partial
from itertools import compress
from typing import Protocol

from grader.models.call_result import CallError, CallResult, ErrorKind
from grader.models.case_results import TestRun
from grader.models.values import Argument
from grader.repair.fitness import RatedResult, ScreeningCase
from grader.repair.schemata import build_merged_patches, is_merged
from grader.repair.variant import Variant
from grader.sandbox.protocol import StatementPatch

# Work is counted in units of about a microsecond.
MAX_WORK = 1_250_000
_WORK_PER_VARIANT = 120
_WORK_PER_NODE = 2  # For compiling a variant, by its number of syntax nodes.
_WORK_PER_CALL = 150
_WORK_PER_PLOT_CALL = 500
_WORK_PER_LINE = 1
_WORK_PER_HANG = 300_000
MAX_CONFIRMATIONS = 4
_MAX_CHEAP_LINE_LIMIT = 4000
_RAISED_LINE_LIMIT = 30_000  # For a variant that fails only by reaching line limits.
# As multiples of Limits.cpu_seconds. A call that takes so long on one line is stuck in C code.
_HANG_TIMEOUT = 0.2
_TIMEOUT_PER_LINE = 1 / 500_000

Ratings = dict[ScreeningCase, RatedResult]


class PatchRunner(Protocol):
    """What the search needs of the sandbox. `grading.runner.FunctionRunner` implements it."""

    def screen_variants(
        self,
        variants: list[list[StatementPatch]],
        calls: list[list[Argument]],
        line_limits: list[int],
        *,
        timeout: float,
        should_profile: bool,
    ) -> list[CallResult]: ...

    def run_tests(self, patches: Sequence[StatementPatch] = ()) -> TestRun: ...

    def restart_worker(self) -> None: ...

    def use_real_matplotlib(self) -> None: ...


class BudgetExhausted(Exception):
    """The search has used up its confirmations."""


class VariantEvaluator:
    """Runs variants on the test cases of the function that failed `test_run`.

    A test case is cheap if it needs few lines of Python, and costly otherwise.
    """

    def __init__(self, runner: PatchRunner, test_run: TestRun) -> None:
        self.runner = runner
        self.test_run = test_run
        self.cases = _sort_cases(test_run)  # Cheapest first.
        cheap_cases = [case for case in self.cases if case.line_limit <= _MAX_CHEAP_LINE_LIMIT]
        self.cheap_cases = cheap_cases or self.cases[:1]
        self.real_matplotlib_variants: dict[Variant, None] = {}  # The fake could not run these.
        is_plot = any(case.case.expected_plot for case in self.cases)
        self._work_per_call = _WORK_PER_PLOT_CALL if is_plot else _WORK_PER_CALL
        self.reset_budget(MAX_WORK)

    def reset_budget(self, work: int) -> None:
        self.remaining_work = work
        self._remaining_confirmations = MAX_CONFIRMATIONS

    def evaluate_variant(self, variant: Variant, cases: list[ScreeningCase]) -> Ratings:
        """Return the result of `variant` on each of `cases`."""
        return self.evaluate_variants([variant], cases)[0]

    def evaluate_variants(
        self, variants: list[Variant], cases: list[ScreeningCase], should_profile: bool = False
    ) -> list[Ratings]:
        """Return the result of each of `variants` on each of `cases`."""
        if not cases:
            return [{} for _ in variants]
        rows: list[Ratings] = []
        while len(rows) < len(variants):  # A hang ends a request, so the rest are sent again.
            if rows and self.remaining_work <= 0:
                results = [CallResult(error=CallError(ErrorKind.NOT_RUN))]
            else:
                results = self._screen_variants(variants[len(rows) :], cases, should_profile)
            for start in range(0, len(results), len(cases)):
                row = results[start : start + len(cases)]
                if any(result.needs_matplotlib for result in row):
                    self.real_matplotlib_variants[variants[len(rows)]] = None
                row += row[-1:] * (len(cases) - len(row))
                rows.append(
                    {
                        case: case.rate_result(result)
                        for case, result in zip(cases, row, strict=True)
                    }
                )
        return rows

    def filter_variants(self, variants: list[Variant], cases: list[ScreeningCase]) -> list[Variant]:
        """Return those of `variants` that pass all of `cases`."""
        rows = self.evaluate_variants(variants, cases)
        return [
            variant
            for variant, ratings in zip(variants, rows, strict=True)
            if all(rated.is_correct for rated in ratings.values())
        ]

    def find_failing_cases(self, variant: Variant) -> list[ScreeningCase]:
        """Return some cases that `variant` fails, or [] if it passes every check.

        The cheap cases come first, because their line limits end an infinite loop early. The checks
        then run in a worker that no other variant has affected.
        """
        ratings = self.evaluate_variant(variant, self.cheap_cases)
        failing_cases = [case for case, rated in ratings.items() if not rated.is_correct]
        if definite_cases := [
            each for each in failing_cases if not ratings[each].has_reached_line_limit
        ]:
            return definite_cases
        for case in failing_cases:
            if not self._passes_with_higher_limit(variant, case):
                return [case]
        return self._confirm_variant(variant)

    def _passes_with_higher_limit(self, variant: Variant, case: ScreeningCase) -> bool:
        """Run `variant` on `case` for longer. If it passes, the case's limit is raised to suit."""
        line_limit = case.line_limit
        case.line_limit = max(line_limit, _RAISED_LINE_LIMIT)
        rated = self.evaluate_variant(variant, [case])[case]
        case.line_limit = line_limit
        if rated.is_correct:
            case.line_limit = 2 * rated.call_result.executed_line_count
        return rated.is_correct

    def _confirm_variant(self, variant: Variant) -> list[ScreeningCase]:
        if self._remaining_confirmations == 0:
            raise BudgetExhausted
        self._remaining_confirmations -= 1
        self.runner.restart_worker()
        test_run = self.runner.run_tests(variant.build_statement_patches())
        if test_run.passed:
            return []
        position = test_run.first_failure.position
        return [case for case in self.cases if case.position == position]

    def _screen_variants(
        self, variants: list[Variant], cases: list[ScreeningCase], should_profile: bool
    ) -> list[CallResult]:
        """Send one screening request, and charge it to the budget."""
        line_limits = [case.line_limit for case in cases]
        screen_patches = partial(
            self.runner.screen_variants,
            calls=[case.case.args for case in cases],
            line_limits=line_limits,
            timeout=_HANG_TIMEOUT + _TIMEOUT_PER_LINE * len(variants) * sum(line_limits),
            should_profile=should_profile,
        )
        merged_patches = build_merged_patches(variants)
        results = screen_patches(merged_patches)
        merged_results = compress(results[:: len(cases)], map(is_merged, merged_patches))
        if any(result.error and result.error.name == "SyntaxError" for result in merged_results):
            results = screen_patches([variant.build_statement_patches() for variant in variants])
        node_count = len(variants[0].base_fragments[0].nodes)
        self.remaining_work -= (
            len(variants) * (_WORK_PER_VARIANT + _WORK_PER_NODE * node_count)
            + len(results) * self._work_per_call
            + sum(result.executed_line_count for result in results) * _WORK_PER_LINE
        )
        if results[-1].terminated:
            self.remaining_work -= _WORK_PER_HANG
        return results


def _sort_cases(test_run: TestRun) -> list[ScreeningCase]:
    """Return every case: cheap before costly, then ordinary before edge cases, then by size."""
    cases = [
        ScreeningCase(test_run.function, (check_index, case_index))
        for check_index, check in enumerate(test_run.function.checks)
        for case_index in range(len(check.cases))
    ]
    return sorted(
        cases,
        key=lambda case: (
            case.line_limit > _MAX_CHEAP_LINE_LIMIT,
            case.check.is_edge_case,
            case.line_limit,
        ),
    )
