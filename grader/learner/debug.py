"""The debug command: runs the failing call under pdb, in this process. Nothing is confined."""

__lazy_modules__ = ["grader.learner.unconfined", "grader.sandbox.worker.calls"]

import traceback
from collections.abc import Mapping
from typing import Any

from msgspec.structs import replace

from grader.errors import UserError
from grader.grading.pipeline import SubmissionGrader
from grader.learner.debugger import CallDebugger
from grader.learner.session import find_target_function, include_unchanged_code, open_grader
from grader.learner.unconfined import load_unconfined
from grader.learner.workspace import Workspace
from grader.models.answer_key import AnswerKey, GradedFunction, TestCase
from grader.models.names import get_method_name, get_top_level_name
from grader.models.values import (
    Argument,
    AxesPlaceholder,
    count_elements,
    decode_argument,
    format_argument_literal,
)
from grader.reporting.evidence import describe_test_case
from grader.reporting.scenario_code import format_scenario_code
from grader.sandbox.worker.calls import bind_scenario
from grader.sandbox.worker.random_state import compute_call_seed, override_random_state

_PDB_HELP = "n: next line   s: step into a call   p NAME: print   ll: list   c: continue   q: quit"
_MAX_LITERAL_ELEMENT_COUNT = 200  # A call with larger arguments is too long to print as code.
_MAX_RESULT_CHARACTERS = 500


def find_case_to_debug(
    grader: SubmissionGrader, name: str | None
) -> tuple[GradedFunction, TestCase]:
    """Return the function that `name` selects, and its first failing or else first case."""
    function = find_target_function(grader, name)
    if function is None:
        scope = f" of {name}" if name else ""
        raise UserError(
            f"No check{scope} fails. To step through a correct function, pass its name."
        )
    if function.variable:
        raise UserError(f"{function.name} is a variable, so there is no call to step through.")
    result = grader.grade_without_search(function)
    run = grader.runs.get(function.name)
    if run is None or grader.runner.load_result.definitions[function.name].load_error:
        raise UserError(f"There is nothing to step through yet. {result.message}")
    if run.passed:
        return function, function.checks[0].cases[0]
    return function, run.test_run.first_failure.case


def run_in_debugger(
    key: AnswerKey, namespace: Mapping[str, Any], function: GradedFunction, case: TestCase
) -> None:
    """Debug `function` from `namespace` on `case`, with a post-mortem if it raises."""
    evidence = describe_test_case(function, case)
    print(f"{evidence.call} should {evidence.expected}\n{_PDB_HELP}")
    arguments = [_decode_argument_or_axes(argument) for argument in case.args]
    implementation = _get_implementation(key, namespace, function.name)
    debugger = CallDebugger()
    if function.scenario:
        debugger.start_in_method(get_method_name(function.name))
    # The call gets the random numbers that it had in grading.
    with debugger.handle_interrupts(), override_random_state(compute_call_seed(case.args)):
        try:
            result = debugger.runcall(implementation, *arguments)
        except (Exception, SystemExit) as error:
            _run_post_mortem(debugger, error)
        else:
            if result is not None and not debugger.is_aborted:
                print(f"It returned {str(result)[:_MAX_RESULT_CHARACTERS]}")
    if debugger.is_aborted:
        print("\nStopped.")  # An interrupt leaves the cursor after the prompt.


def _get_implementation(key: AnswerKey, namespace: Mapping[str, Any], name: str) -> Any:
    """Return what a test case of `name` calls: the learner's function, or a scenario."""
    definition = namespace.get(get_top_level_name(name))
    scenario = key.get_function(name).scenario
    if scenario is None or definition is None:
        return definition
    required_names = scenario.script.required_functions
    functions = {each: _get_implementation(key, namespace, each) for each in required_names}
    return bind_scenario(scenario, definition, functions)


def _run_post_mortem(debugger: CallDebugger, error: BaseException) -> None:
    if debugger.is_aborted:  # The learner's handler turned the abort into `error`.
        return
    print(
        f"{traceback.format_exception_only(error)[-1]}The debugger is at the line that raised "
        "this exception."
    )
    debugger.reset()
    debugger.interaction(None, error.__traceback__)


def _decode_argument_or_axes(argument: Argument) -> Any:
    if not isinstance(argument, AxesPlaceholder):
        return decode_argument(argument)
    import matplotlib.pyplot as plt  # A slow import, which only a plotting function needs.

    return plt.gca()


def debug_submission(workspace: Workspace, key: AnswerKey, name: str | None) -> None:
    """Load the workspace's submission into this process, and debug the call that `name` selects."""
    with open_grader(workspace, key) as strict_grader:
        grader = include_unchanged_code(strict_grader)
        function, case = find_case_to_debug(grader, name)
        run = grader.runs[function.name]
        load_options = replace(run.options.load_options, replaced_functions=())
        load_request = grader.runner.client.build_load_request(load_options)
        location = grader.grade_without_search(function).location
    submission = load_unconfined(workspace, load_request, key.data_files)
    if count_elements(case.args) <= _MAX_LITERAL_ELEMENT_COUNT:
        _print_editor_instructions(function, case, location)
    run_in_debugger(grader.key, submission.functions, function, case)


def _print_editor_instructions(function: GradedFunction, case: TestCase, location: str) -> None:
    """Print the code that makes the same call, for a learner who prefers an editor's debugger."""
    argument_texts = list(map(format_argument_literal, case.args))
    lines = [f"{function.name}({', '.join(argument_texts)})"]
    if function.scenario:
        lines = format_scenario_code(function, argument_texts)
    code = "\n    ".join([*lines[:-1], f"print({lines[-1]})"])
    print(
        "To do this in an editor, end the file with these lines, set a breakpoint near "
        f"{location},\nand start its debugger:\n"
    )
    print("    import numpy as np" if "np." in code else "")
    print(f"    {code}\n")
