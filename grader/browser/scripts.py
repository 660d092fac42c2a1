"""The page's "Run" buttons: for a lesson's example, and for the learner's file."""

from msgspec.structs import replace

from grader.browser.limitations import find_call_limitation
from grader.browser.page_grader import (
    build_page_submission,
    get_exercise_path,
    replace_lone_surrogates,
)
from grader.browser.replies import Image, ScriptReply
from grader.errors import UserError
from grader.models.answer_key import AnswerKey, Exercise
from grader.models.call_result import CallResult, ErrorKind
from grader.models.script_result import Figure, ScriptRun
from grader.reporting.evidence import describe_error
from grader.sandbox.client import SandboxClient
from grader.sandbox.protocol import ExampleRequest, FileRequest
from grader.sandbox.sandbox import Sandbox

_DRAWING_LIMITATION = (
    "The browser cannot draw this figure. It can draw only simple lines and points, with a title "
    "and labels."
)


def run_example(
    key: AnswerKey,
    sandbox: Sandbox,
    *,
    files: dict[str, str],
    exercise: Exercise,
    source: str,
    earlier_sources: list[str],
) -> ScriptReply:
    """Run `source` after `earlier_sources`, with the names in the files up to `exercise`."""
    sources = build_page_submission(files).sources
    index_by_path = {file.path: index for index, file in enumerate(sources)}
    exercises = key.exercises[: key.exercises.index(exercise) + 1]
    paths = [get_exercise_path(each.name) for each in exercises]
    request = ExampleRequest(
        source=_normalize_example(source),
        earlier_sources=list(map(_normalize_example, earlier_sources)),
        source_indices=[index_by_path[path] for path in paths if path in index_by_path],
    )
    return _build_reply(SandboxClient(sandbox, key, sources).run_script(request), sandbox)


def run_file(
    key: AnswerKey, sandbox: Sandbox, *, files: dict[str, str], exercise: Exercise
) -> ScriptReply:
    """Run the file of `exercise` as Python would, and then the examples in its docstrings."""
    # No file runs while they are loaded, but only when the script imports it.
    sources = [replace(file, is_library=True) for file in build_page_submission(files).sources]
    paths = [file.path for file in sources]
    path = get_exercise_path(exercise.name)
    if path not in paths:
        raise UserError(f"{exercise.name} has no code to run.")
    function_names = [name for name in exercise.function_names if name not in key.variable_names]
    request = FileRequest(paths.index(path), function_names)
    return _build_reply(SandboxClient(sandbox, key, sources).run_script(request), sandbox)


def _normalize_example(source: str) -> str:
    return replace_lone_surrogates(source).replace("\r\n", "\n")


def _build_reply(run: ScriptRun, sandbox: Sandbox) -> ScriptReply:
    result = run.result
    figures = [figure for figure in result.figures if figure.is_complete]
    if result.needs_matplotlib:  # The figures lack whatever it would have drawn next.
        figures = []
    errors = [_describe_script_error(run, sandbox)]
    if len(figures) < len(result.figures) and not result.needs_matplotlib:
        errors.append(_DRAWING_LIMITATION)
    return ScriptReply(
        output="".join(run.output_parts),
        error="\n".join(filter(None, errors)),
        images=_render_figures(figures),
    )


def _describe_script_error(run: ScriptRun, sandbox: Sandbox) -> str:
    """Return why `run` did not finish, or "" if it did."""
    result = run.result
    if result.needs_matplotlib:
        return "\n".join(filter(None, [result.traceback, _DRAWING_LIMITATION]))
    if result.error is None:
        return ""
    if result.error.kind == ErrorKind.INPUT_REQUESTED:
        return "This page cannot read keyboard input. Assign a value in the code instead."
    if result.error.kind != ErrorKind.EXCEPTION:
        subject = "The code" if run.has_started else "An earlier example, or one of your files,"
        message = f"{subject} {describe_error(result.error)}, so it was stopped."
        return "\n".join(filter(None, [result.traceback, message]))
    limitation = find_call_limitation(sandbox, CallResult(error=result.error))
    return "\n".join(filter(None, [result.traceback, limitation]))


def _render_figures(figures: list[Figure]) -> list[Image]:
    if not figures:
        return []
    from grader.browser.images import render_figures  # A slow import, which few scripts need.

    return render_figures(figures)
