"""The pytest plug-in. PYTEST_DONT_REWRITE

Every pytest run in the environment loads it, so outside a workspace it does nothing. It is
installed under a name of its own, and imports `grader` only in a workspace, because elsewhere that
name may be another project's. It also runs as Python starts, and so does not import pytest eagerly.
"""

from __future__ import annotations

import importlib
import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import pytest

# Workspaces store a copy of test_course.py, so these bytes are a stored format.
_WORKSPACE_MARKER = b"collects the course's checks"


def join_submission_option() -> None:
    """Join `--submission PATH` in `sys.argv` into one argument, if pytest runs in a workspace.

    It is called through submission_option.start, which gives the reason.
    """
    arguments = sys.argv
    is_pytest = "pytest" in sys.orig_argv or "pytest" in arguments[0] or "py.test" in arguments[0]
    has_option = "--submission" in arguments[:-1]
    if is_pytest and has_option and _is_workspace_run(Path.cwd(), arguments[1:]):
        index = arguments.index("--submission")
        arguments[index : index + 2] = [f"--submission={arguments[index + 1]}"]


def pytest_addoption(parser: pytest.Parser, pluginmanager: pytest.PytestPluginManager) -> None:
    config: Any = pluginmanager.get_plugin("pytestconfig")
    if _is_workspace_run(config.invocation_params.dir, config.invocation_params.args):
        group = parser.getgroup("grader", "the course's checks")
        group.addoption(
            "--submission", metavar="PATH", help="grade this directory, file or notebook"
        )
        group.addoption(
            "--seed", type=int, metavar="N", help="generate new test cases from this seed"
        )
        pluginmanager.register(_WorkspacePlugin())


def _is_workspace_run(working_directory: Path, arguments: Iterable[object]) -> bool:
    """Return whether `working_directory` or a path in `arguments` leads to the course's checks."""
    is_in_package = working_directory.name == "grader"
    candidate_roots = {working_directory.parent if is_in_package else working_directory}
    for argument in map(str, arguments):
        if not argument.startswith("-"):
            # The path may be the root itself, its grader/, or its grader/test_course.py.
            path = working_directory / _get_node_path(argument)
            candidate_roots.update([path, *path.parents[:2]])
    return any(_is_course_file(root / "grader" / "test_course.py") for root in candidate_roots)


def _get_node_path(node_id: str) -> Path:
    """Return the path in a pytest argument such as "PATH::NAME"."""
    return Path(node_id.partition("::")[0])


def _is_course_file(path: Path) -> bool:
    """Return whether `path` is the kit's grader/test_course.py, or a copy of it."""
    if path.parts[-2:] != ("grader", "test_course.py"):
        return False
    try:
        return _WORKSPACE_MARKER in path.read_bytes()
    except (OSError, ValueError):
        return False


def _import_own_package() -> None:
    """Import the `grader` package that is in this module's directory.

    `python -m pytest` puts the working directory first, and a handout there bundles a `grader`
    package that may be another version.
    """
    plugin_directory = str(Path(__file__).parent)
    sys.path.insert(0, plugin_directory)
    try:
        importlib.import_module("grader")
    finally:
        sys.path.remove(plugin_directory)


@contextmanager
def _suspend_assertion_rewriting(config: pytest.Config) -> Iterator[None]:
    """Remove pytest's import hook, which would spend time on rewriting every module of `grader`."""
    rewrite_hook: object = config.pluginmanager.rewrite_hook
    removed_finders = [finder for finder in sys.meta_path if finder is rewrite_hook]
    sys.meta_path[:] = [finder for finder in sys.meta_path if finder is not rewrite_hook]
    try:
        yield
    finally:
        sys.meta_path[:0] = removed_finders


def _reject_submission_settings(config: pytest.Config) -> None:
    """Raise a UsageError if pytest took its settings file from the submission.

    That happens if `join_submission_option` did not run.
    """
    import pytest

    options = config.known_args_namespace
    if not getattr(options, "submission", None) or not config.inipath:
        return
    settings_directory = config.inipath.parent.resolve()
    test_paths = [_get_node_path(argument).resolve() for argument in options.file_or_dir]
    if test_paths and not any(path.is_relative_to(settings_directory) for path in test_paths):
        raise pytest.UsageError(
            f"pytest took its settings from {config.inipath}, which is not part of the grader. "
            "Write the option as one argument: --submission=PATH"
        )


class _WorkspacePlugin:
    """The hooks that are registered only in a workspace."""

    def __init__(self) -> None:
        self._has_skipped_check = False

    def pytest_load_initial_conftests(self, early_config: pytest.Config) -> None:
        _reject_submission_settings(early_config)
        test_arguments = early_config.known_args_namespace.file_or_dir
        if any("grader" in Path(argument).parts for argument in test_arguments):
            with _suspend_assertion_rewriting(early_config):
                _import_own_package()
                from grader.learner.startup import prepare_for_grading

                prepare_for_grading()
        if test_arguments == ["grader"]:
            # This plug-in imports pdb, a tenth of the run, and no check's code runs in pytest.
            early_config.pluginmanager.set_blocked("debugging")

    def pytest_configure(self, config: pytest.Config) -> None:
        config.addinivalue_line("markers", "graded: a check of the course")
        config.addinivalue_line("markers", "core: a check of the course's core exercises")

    def pytest_pycollect_makemodule(self, module_path: Path, parent: pytest.Collector) -> Any:
        """Collect the course's checks in place of test_course.py."""
        if not _is_course_file(module_path):
            return None
        with _suspend_assertion_rewriting(parent.config):
            # The grader's arrays are tiny, and starting BLAS threads takes longer than using them.
            os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
            _import_own_package()
            from grader.learner.pytest_items import CourseCollector
        return CourseCollector.from_parent(parent, path=module_path)

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        """Record a skipped check. Reports arrive here even if other processes run the checks."""
        if report.skipped and report.location[0].endswith("test_course.py"):
            self._has_skipped_check = True

    def pytest_sessionfinish(self, session: pytest.Session) -> None:
        """Fail a run that skipped a check, because an unwritten function is not a pass."""
        if self._has_skipped_check and session.exitstatus == 0:
            session.exitstatus = 1
