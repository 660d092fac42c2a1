"""Records each function's starter code in the key, with the checks that it passes and its distance.

Someone may be solving the exercise in the stub. So a function that passes every check has no
starter. With `BuildRequest.stubs_may_have_attempts`, a failing one has none either, unless it is
unfinished or its docstring or comments mention a bug.
"""

import ast
from collections.abc import Callable
from contextlib import suppress

from msgspec.structs import replace

from grader.analysis.outline import is_part_of
from grader.analysis.placeholders import is_not_implemented
from grader.authoring.errors import add_course_warning
from grader.authoring.stub_code import (
    StubDefinition,
    StubModule,
    build_starter,
    find_tasks,
    is_empty,
)
from grader.course import Course
from grader.grading.pipeline import SubmissionGrader
from grader.models.answer_key import AnswerKey, BuildRequest, GradedFunction
from grader.models.starter import Starter
from grader.models.submission import SourceFile, Submission
from grader.sandbox.sandbox import Sandbox

type _Tasks = dict[str, StubDefinition]  # By name, what a learner changes to solve one function.


def add_starters(course: Course, key: AnswerKey, request: BuildRequest, sandbox: Sandbox) -> None:
    """Set `starters` of each function of `key` that is not the kit's own."""
    modules = _read_custom_stubs(course, key)
    tasks_by_function: dict[str, _Tasks] = {}
    for function in key.functions:
        module = modules.get(function.exercise)
        if module is None or function.variable:
            continue
        helpers = _collect_helpers(key, function, modules)
        tasks = find_tasks(function.name, module, helpers)
        if is_empty(tasks):
            function.starters = [build_starter({}, helpers)] if helpers else []
        elif _is_starter(function.name, tasks, module, request):
            function.starters = [build_starter(tasks, helpers)]
            tasks_by_function[function.name] = tasks
    if tasks_by_function:
        _measure_starters(replace(key, limits=request.limits), modules, tasks_by_function, sandbox)
    if request.previous_key:
        _keep_earlier_starters(key, request.previous_key)


def _read_custom_stubs(course: Course, key: AnswerKey) -> dict[str, StubModule]:
    modules: dict[str, StubModule] = {}
    for exercise in key.exercises:
        if exercise.is_custom:
            with suppress(SyntaxError, OSError):  # It is being edited. `grader handout` rejects it.
                modules[exercise.name] = StubModule(course, exercise.name)
    return modules


def _collect_helpers(
    key: AnswerKey, function: GradedFunction, modules: dict[str, StubModule]
) -> dict[str, StubDefinition]:
    """Return the ungraded definitions in the stub of `function`, and in those that it imports."""
    exercise = next(each for each in key.exercises if each.name == function.exercise)
    return {
        name: definition
        for module_name in (*exercise.imports, exercise.name)
        if module_name in modules
        for name, definition in modules[module_name].definitions.items()
        if not any(is_part_of(name, graded_name) for graded_name in key.function_names)
    }


def _is_starter(name: str, tasks: _Tasks, module: StubModule, request: BuildRequest) -> bool:
    """Return whether the `tasks` of the function `name` are starter code, if they fail a check."""
    if name in module.definitions and all(task.equals_solution for task in tasks.values()):
        return False  # A correct answer would be untouched.
    if module.mentions_bug or any(
        task.is_unfinished or task.mentions_bug for task in tasks.values()
    ):
        return True
    if not request.stubs_may_have_attempts:
        add_course_warning(
            f"{name} has no placeholder. If it fails a check, it counts as starter code with a bug "
            "to fix. If it is someone's attempt, restore the stub. Otherwise, mention the bug in "
            "its docstring.",
            f"{module.path}:{next(iter(tasks.values())).node.lineno}",
        )
    return not request.stubs_may_have_attempts


def _measure_starters(
    key: AnswerKey,
    modules: dict[str, StubModule],
    tasks_by_function: dict[str, _Tasks],
    sandbox: Sandbox,
) -> None:
    """Run the starters of `key` in `sandbox`, and remove those that pass every check.

    Deleting a placeholder is no progress, so they run once without `raise NotImplementedError`,
    and once more without any placeholder.
    """
    functions = [key.get_function(name) for name in tasks_by_function]
    tasks = [task for each in tasks_by_function.values() for task in each.values()]
    placeholders = {line.node for task in tasks if task.is_unfinished for line in task.placeholders}
    without_raise = _build_submission(modules, tasks, is_not_implemented)
    without_placeholders = _build_submission(modules, tasks, placeholders.__contains__)
    solved_names = set()
    for submission in (without_raise, without_placeholders):
        grader = SubmissionGrader(key, submission, sandbox)
        for function in functions:
            if grader.grade_function(function, submission is without_raise).status == "passed":
                solved_names.add(function.name)
            _record_results(function, grader)
        if without_placeholders == without_raise:
            break
    for name in solved_names:
        key.get_function(name).starters = []


def _record_results(function: GradedFunction, grader: SubmissionGrader) -> None:
    """Add to the starter of `function` what it achieved in `grader`."""
    (starter,) = function.starters
    if run := grader.runs.get(function.name):
        starter.passed_check_ids = [
            check.id
            for check, passed in zip(function.checks, run.test_run.check_verdicts, strict=True)
            if passed or check.id in starter.passed_check_ids
        ]
    if patch := grader.patches.get(function.name):
        starter.edit_count = patch.edit_count


def _build_submission(
    modules: dict[str, StubModule],
    tasks: list[StubDefinition],
    is_removed: Callable[[ast.AST], bool],
) -> Submission:
    """Return the stubs, with `pass` in place of each simple statement that `is_removed` accepts.

    Each of `tasks` starts with another `pass`, because the grader does not run untouched code.
    """
    task_nodes = {task.node for task in tasks}

    def copy_node(node: object) -> object:
        if isinstance(node, list):
            return list(map(copy_node, node))
        if not isinstance(node, ast.AST):
            return node
        if is_removed(node) and not hasattr(node, "body"):
            return ast.Pass()
        fields = {field: copy_node(value) for field, value in ast.iter_fields(node)}
        if node in task_nodes and isinstance(node, ast.FunctionDef):
            fields["body"] = [ast.Pass(), *map(copy_node, node.body)]
        return type(node)(**fields)

    sources = []
    for module in modules.values():
        tree = copy_node(module.tree)
        assert isinstance(tree, ast.Module)
        sources.append(SourceFile(module.path.name, [ast.unparse(ast.fix_missing_locations(tree))]))
    return Submission(sources)


def _keep_earlier_starters(key: AnswerKey, previous_key: AnswerKey) -> None:
    """Put before each function's starter the different ones that learners may have had."""
    for function in key.functions:
        previous = previous_key.find_function(function.name)
        if previous and (previous.starters or function.starters):
            current = function.starters[0] if function.starters else Starter()
            earlier = previous.starters or [Starter()]
            function.starters = [
                *(starter for starter in earlier if _get_sources(starter) != _get_sources(current)),
                current,
            ]


def _get_sources(starter: Starter) -> dict[str, str]:
    return {name: definition.source for name, definition in starter.definitions.items()}
