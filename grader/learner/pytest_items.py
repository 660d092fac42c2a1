"""`pytest grader`: the course's checks as pytest items, and the summary that follows them."""

import gc
import sys
from collections.abc import Iterator
from contextlib import ExitStack
from functools import cached_property
from pathlib import Path
from typing import Any

import pytest

from grader.errors import InternalError, UserError
from grader.grading.pipeline import SubmissionGrader
from grader.learner.check import add_failed_prerequisites
from grader.learner.session import find_next_function, load_workspace_key, open_grader
from grader.learner.workspace import find_workspace
from grader.models.answer_key import Check, GradedFunction
from grader.models.grade import FunctionResult
from grader.reporting.function_feedback import format_failure, needs_attention
from grader.reporting.progress import format_summary

# The values that pytest's --tb and -r options have if the user does not pass them.
_DEFAULT_TRACEBACK_STYLE = "auto"
_DEFAULT_REPORT_CHARACTERS = "fE"


class CourseCollector(pytest.File):
    """Collects the course in place of test_course.py, and owns the grader that its items share."""

    def collect(self) -> Iterator[pytest.Collector]:
        self.results: dict[str, FunctionResult] = {}  # Of the functions whose items have run.
        self._exit_stack = ExitStack()
        self.config.add_cleanup(self._exit_stack.close)
        try:
            self.workspace = find_workspace(self._get_submission_path(), self.path.parent.parent)
            self.key = load_workspace_key(self.workspace.root, self.config.getoption("seed", None))
        except (UserError, InternalError) as error:
            raise self.CollectError(str(error)) from error
        gc.freeze()  # pytest collects garbage several times as it exits, and can skip all this.
        self.config.pluginmanager.register(_SummaryPlugin(self))
        for exercise in self.key.graded_exercises:
            functions = [
                function for function in self.key.functions if function.exercise == exercise.name
            ]
            collector = ExerciseCollector.from_parent(self, name=exercise.name, functions=functions)
            if exercise.is_core:
                collector.add_marker("core")
            yield collector
        yield ExerciseCollector.from_parent(self, name="final", functions=self.key.final_checks)

    def _get_submission_path(self) -> Path | None:
        if submission := self.config.getoption("submission", None):
            return self.config.invocation_params.dir / submission
        return None

    @cached_property
    def grader(self) -> SubmissionGrader:
        """The grader, opened on first use so that collection alone runs no learner code."""
        return self._exit_stack.enter_context(open_grader(self.workspace, self.key))

    def grade_function(self, function: GradedFunction) -> FunctionResult:
        """Return and record the result of `function`. End the run if it cannot be graded."""
        try:
            result = self.grader.grade_function(function)
        except UserError as error:
            pytest.exit(str(error), pytest.ExitCode.USAGE_ERROR)
        except InternalError as error:
            pytest.exit(
                f"The grader failed, not your code. {error}", pytest.ExitCode.INTERNAL_ERROR
            )
        self.results[function.name] = result
        return result


class ExerciseCollector(pytest.Collector):
    """Collects the checks of one exercise's functions, or the final checks."""

    def __init__(self, *, functions: list[GradedFunction], **node_arguments: Any) -> None:
        super().__init__(**node_arguments)
        self.functions = functions

    def collect(self) -> Iterator[pytest.Item]:
        for function in self.functions:
            for check in function.checks:
                name = f"{function.name} {check.title}"
                yield CheckItem.from_parent(self, name=name, graded_function=function, check=check)


class CheckItem(pytest.Item):
    """One check of one function. A function is graded once, and each item reads its result."""

    def __init__(
        self, *, graded_function: GradedFunction, check: Check, **node_arguments: Any
    ) -> None:
        super().__init__(**node_arguments)
        self.graded_function = graded_function
        self.check = check
        self.add_marker("graded")

    def runtest(self) -> None:
        course = self.getparent(CourseCollector)
        assert course
        result = course.grade_function(self.graded_function)
        if result.status == "passed":
            return
        if not needs_attention(result):
            pytest.skip(" ".join([result.message, *course.grader.read_errors]))
        if self.check.id in result.unjudged_check_ids:
            pytest.skip(f"This counts once the other checks of {self.graded_function.name} pass.")
        if result.status != "failed" or self.check.id in result.failed_check_ids:
            lines = format_failure(result)
            pytest.fail("\n".join(line.text for line in lines), pytrace=False)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, f"{self.graded_function.name}: {self.check.title}"


class _SummaryPlugin:
    """Reports each mistake once, at the end, in place of pytest's report for each failed check."""

    def __init__(self, course: CourseCollector) -> None:
        self.course = course

    def pytest_collection_finish(self, session: pytest.Session) -> None:
        """If only checks were collected, disable --pdb, assertion rewriting and default reports."""
        if not all(isinstance(item, CheckItem) for item in session.items):
            return
        plugin_manager = session.config.pluginmanager
        # pytest would rewrite the modules that only an incorrect function needs, as they load.
        rewrite_hook: object = plugin_manager.rewrite_hook
        sys.meta_path[:] = [finder for finder in sys.meta_path if finder is not rewrite_hook]
        # --pdb would stop in the grader, because the learner's code runs in another process.
        if debugger_plugin := plugin_manager.get_plugin("pdbinvoke"):
            plugin_manager.unregister(debugger_plugin)
        reporter = plugin_manager.get_plugin("terminalreporter")
        options = session.config.option
        if reporter and options.tbstyle == _DEFAULT_TRACEBACK_STYLE:
            options.tbstyle = "no"
            if options.reportchars == _DEFAULT_REPORT_CHARACTERS:
                reporter.reportchars = ""

    def pytest_terminal_summary(self, terminalreporter: Any) -> None:
        course = self.course
        if not course.results and course.key.functions:
            return
        terminalreporter.ensure_newline()
        results = add_failed_prerequisites(course.grader, course.results)
        notes = course.grader.collect_notes()
        if course.config.getoption("usepdb", False):
            notes.append(
                "--pdb cannot debug your code, which runs in another process. To step through it: "
                "grader debug"
            )
        next_function = find_next_function(course.grader, results)
        for line in format_summary(course.key, results, notes, next_function):
            markup = {line.color: True} if line.color else {}
            terminalreporter.line(line.text, **markup)
