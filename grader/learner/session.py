"""The first steps of every command: load the key, open a grader, and choose the function."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path

from msgspec.structs import replace

from grader import config
from grader.answer_key.cache import load_public_key
from grader.grading.pipeline import SubmissionGrader
from grader.learner.workspace import Workspace
from grader.models.answer_key import AnswerKey, GradedFunction
from grader.models.names import get_top_level_name
from grader.reporting.function_feedback import needs_attention
from grader.submission.loader import load_submission


def load_workspace_key(root: Path, seed: int | None = None) -> AnswerKey:
    """Return the answer key of the workspace at `root`, with its settings file applied."""
    settings = config.Settings(root / config.SETTINGS_FILE_NAME)
    return settings.apply_to_key(load_public_key(root, seed, settings.apply_to_limits()))


@contextmanager
def open_grader(workspace: Workspace, key: AnswerKey) -> Iterator[SubmissionGrader]:
    """Yield a grader of the workspace's submission, and close its sandbox afterwards."""
    # Local, because a browser imports this module, and has no psutil.
    from grader.sandbox.preflight import open_learner_sandbox

    with open_learner_sandbox(key.limits) as sandbox:
        yield SubmissionGrader(key, load_submission(workspace.submission_path), sandbox)


def include_unchanged_code(grader: SubmissionGrader) -> SubmissionGrader:
    """Return a grader that also loads the untouched functions that have a bug to fix.

    Running such code is the first step in fixing it. The result must not be used for feedback.
    """
    names = {
        function.name
        for function in grader.key.functions
        if function.starters
        and function.starters[-1].is_bug_fix
        and function.name not in grader.runner.load_result.definitions
    }
    if not names:
        return grader
    functions = [
        replace(function, starters=[]) if function.name in names else function
        for function in grader.key.functions
    ]
    key = replace(grader.key, functions=functions)
    return SubmissionGrader(key, grader.submission, grader.runner.client.sandbox)


def select_functions(key: AnswerKey, name: str | None) -> list[GradedFunction]:
    """Return the function `name`, those of the class or exercise `name`, or all graded ones.

    Here and in every command's logic, `name` is a result of `names.resolve_name`.
    """
    if name is None:
        return key.functions
    if function := key.find_function(name):
        return [function]
    functions = key.prerequisites + key.functions
    methods = [function for function in functions if get_top_level_name(function.name) == name]
    return methods or [function for function in key.functions if function.exercise == name]


def find_target_function(
    grader: SubmissionGrader, name: str | None = None
) -> GradedFunction | None:
    """Return the function that a command with the argument `name` applies to.

    A function's name selects that function. An exercise's name selects the current problem among
    its functions, and no name the one in the course. The result is None if they all pass.
    """
    if name and (function := grader.key.find_function(name)):
        return function
    return find_unsolved_function(grader, select_functions(grader.key, name))


def find_unsolved_function(
    grader: SubmissionGrader, functions: list[GradedFunction]
) -> GradedFunction | None:
    """Return the one of `functions` to work on next, or None if they all pass.

    That is the first incorrect attempt, unless it calls an unwritten function or a prerequisite
    blocks it. If there is no incorrect attempt, it is the first unwritten function.
    """
    unwritten_functions: list[GradedFunction] = []
    for function in functions:
        result = grader.grade_without_search(function)
        if result.status == "blocked" and (prerequisites := grader.get_failed_prerequisites()):
            return prerequisites[0]
        if result.status == "blocked" or needs_attention(result):
            definition = grader.runner.load_result.definitions.get(function.name)
            used_names = definition.used_functions if definition else []
            dependencies = (other for other in unwritten_functions if other.name in used_names)
            return next(dependencies, function)
        if result.status != "passed":
            unwritten_functions.append(function)
    return next(iter(unwritten_functions), None)


def find_next_function(
    grader: SubmissionGrader, graded_names: Collection[str]
) -> GradedFunction | None:
    """Return the function to work on next, among `graded_names`, or None if they all pass."""
    functions = [function for function in grader.key.functions if function.name in graded_names]
    return find_unsolved_function(grader, functions)
