"""Formats the results of a whole course as text: failures, a progress table and the next step."""

__lazy_modules__ = ["grader.diagnosis.rule_violations"]

from collections.abc import Collection, Iterable, Iterator, Mapping

from grader.diagnosis.rule_violations import describe_rules
from grader.models.answer_key import AnswerKey, GradedFunction, Question
from grader.models.grade import FunctionResult, Status, round_points
from grader.paths import ANSWERS_FILE_NAME
from grader.reporting.function_feedback import (
    format_failure,
    is_started,
    needs_attention,
    strip_cell_line_number,
)
from grader.reporting.styled_line import StyledLine
from grader.scoring import BreakdownState, build_score_breakdown

ResultsByName = Mapping[str, FunctionResult]

QUESTIONS_REMINDER = (
    f"Answer the written questions in exercises/{ANSWERS_FILE_NAME}, or in the workbook."
)

# Columns of the progress table.
_NAME_WIDTH = 22
_SCORE_WIDTH = 9
_LABEL_BY_UNFINISHED_STATUS: dict[Status, str] = {
    "failed": "fix",
    "blocked": "blocked:",
    "not_started": "write",
}
_LABEL_BY_BREAKDOWN_STATE = {
    BreakdownState.PASSED: "ok",
    BreakdownState.FAILED: "FAIL",
    BreakdownState.NOT_COUNTED: "--",
    BreakdownState.NEAR_MISS_CREDIT: "+",
}


def format_summary(
    key: AnswerKey,
    results: ResultsByName,
    notes: list[str],
    next_function: GradedFunction | None,
    include_all_failures: bool = True,
) -> list[StyledLine]:
    """Return the failures, the progress table, `notes` and the next step.

    Without `include_all_failures`, only that of `next_function` is shown, if there is one.
    """
    shown_results = results
    if next_function and not include_all_failures:
        shown_results = {next_function.name: results[next_function.name]}
    lines = list(format_failures(key, shown_results))
    lines += format_progress(key, results)
    lines += format_questions(key.questions)
    lines += [StyledLine(f"Note: {note}", "yellow") for note in notes]
    # A note may say why no code was read.
    if notes and key.functions and not _has_started_any(results):
        lines.append(StyledLine("Next: fix the problem in the note above.", "cyan"))
    else:
        lines.append(format_next_step(key, results, next_function))
    return lines


def format_failures(key: AnswerKey, results: ResultsByName) -> Iterator[StyledLine]:
    """Yield the feedback on each function that needs attention or is blocked, in course order.

    The feedback ends with the commands that give more help.
    """
    for function in key.prerequisites + key.functions + key.final_checks:
        result = results.get(function.name)
        if result is None:
            continue
        is_final_check = function.is_final_check
        if needs_attention(result) or (result.status == "blocked" and not is_final_check):
            yield from format_failure(result)
            if needs_attention(result) and not is_final_check:
                yield _format_help_commands(function.name, result)
            yield StyledLine("")


def format_progress(key: AnswerKey, results: ResultsByName) -> list[StyledLine]:
    """Return a row for each exercise and final check in `results`. The last row is the total."""
    graded_results = {
        function.name: results[function.name]
        for function in key.functions
        if function.name in results
    }
    lines = []
    for exercise in key.graded_exercises:
        exercise_results = {
            name: graded_results[name] for name in exercise.function_names if name in graded_results
        }
        if exercise_results:
            score = _format_total_score(exercise_results.values())
            status = _format_status(exercise_results)
            lines.append(
                StyledLine(f"{_format_row(exercise.name, score)}  {status.text}", status.color)
            )
    for final_check in key.final_checks:
        result = results.get(final_check.name)
        if result and result.status != "blocked":
            lines.append(_format_final_check_row(final_check, result))
    for function in key.functions:
        if function.has_hidden_answer and function.name in results:
            text = f"graded after you submit (points: {round_points(function.points)})"
            lines.append(StyledLine(f"{_format_row(function.name)}  {text}"))
    if key.functions:
        lines.append(StyledLine(_format_row("Score", _format_total_score(graded_results.values()))))
    return lines


def format_questions(questions: Iterable[Question]) -> list[StyledLine]:
    """Return a row for each of the written `questions`, and then where to answer them."""
    rows = [
        StyledLine(
            f"{_format_row(question.name)}  written question, graded after you submit "
            f"(points: {question.points})"
        )
        for question in questions
    ]
    return [*rows, StyledLine(f"  {QUESTIONS_REMINDER}")] if rows else []


def format_next_step(
    key: AnswerKey, results: ResultsByName, next_function: GradedFunction | None
) -> StyledLine:
    """Return the instruction for `next_function`, or a conclusion if it is None."""
    is_whole_course = all(function.name in results for function in key.functions)
    if next_function:
        name = next_function.name
        result = results[name]
        location = (
            strip_cell_line_number(result.location) or f"exercises/{next_function.exercise}.py"
        )
        # Without a name, the hint is for the whole course's next function, which may be another.
        command = "grader hint" if is_whole_course else f"grader hint {name}"
        target = f"{name} ({location})"
        if needs_attention(result):
            return StyledLine(f"Next: fix {target}. For help: {command}", "cyan")
        if result.status == "blocked":
            return StyledLine(f"Next: {result.message}", "cyan")
        is_first_step = next_function == key.functions[0] and not _has_started_any(results)
        is_bug_fix = next_function.starters and next_function.starters[-1].is_bug_fix
        action = "fix" if is_bug_fix else "write"
        sentences = [
            f"{'Start here' if is_first_step else 'Next'}: {action} {target}.",
            describe_rules(next_function.rules) if next_function.rules else "",
            f"For help: {command}",
        ]
        return StyledLine(" ".join(filter(None, sentences)), "cyan")
    if any(result.status == "failed" for result in results.values()):
        return StyledLine(
            "Next: each function passes alone, so find out why they fail together.", "cyan"
        )
    if not key.functions:
        return StyledLine("This assignment has no code to check.", "cyan")
    if unchecked_names := [name for name in results if key.get_function(name).has_hidden_answer]:
        return StyledLine(
            f"No check fails, but only the type of {', '.join(unchecked_names)} was checked.",
            "green",
        )
    if is_whole_course:
        has_plots = any(function.plots for function in key.functions)
        suggestion = " See your results: grader show" if has_plots else ""
        subject = "All your code" if key.questions else "Everything"
        return StyledLine(f"{subject} is correct.{suggestion}", "green")
    return StyledLine("These are correct. For the whole course: pytest grader", "green")


def format_all_checks(key: AnswerKey, results: ResultsByName) -> Iterator[StyledLine]:
    """Yield, for every function, its score, the state of each check, and any failure."""
    for function in key.functions + key.final_checks:
        result = results[function.name]
        status = result.status.replace("_", " ")
        yield StyledLine(f"{function.name}: {_format_total_score([result])}, {status}")
        if result.status in ("passed", "failed"):
            for row in build_score_breakdown(function, result):
                color = "red" if row.state == BreakdownState.FAILED else None
                yield StyledLine(f"  {_LABEL_BY_BREAKDOWN_STATE[row.state]:<4}  {row.title}", color)
        if needs_attention(result):
            for line in format_failure(result, include_hint=False):
                yield StyledLine(f"  {line.text}", line.color)


def _has_started_any(results: ResultsByName) -> bool:
    """Return whether the learner has started any function that is worth points."""
    return any(is_started(result) for result in results.values() if result.max_score)


def _format_help_commands(function_name: str, result: FunctionResult) -> StyledLine:
    text = f"  More help: grader hint {function_name}"
    if result.status == "failed":
        text += f", or grader debug {function_name}"
    return StyledLine(text)


def _format_row(name: str, score: str = "") -> str:
    return f"  {name:<{_NAME_WIDTH}}{score:>{_SCORE_WIDTH}}"


def _format_final_check_row(final_check: GradedFunction, result: FunctionResult) -> StyledLine:
    status = _format_status({final_check.name: result})
    text = f"{_format_row('final check')}  {status.text}"
    if result.status == "passed" and final_check.explanation:
        text += f". {final_check.explanation}"
    return StyledLine(text, status.color)


def _format_total_score(results: Collection[FunctionResult]) -> str:
    score = round_points(sum(result.score for result in results))
    max_score = round_points(sum(result.max_score for result in results))
    return f"{score}/{max_score}"


def _format_status(results: ResultsByName) -> StyledLine:
    """Return "done", "not started", or the remaining work, such as "fix f; write g, h"."""
    statuses = {result.status for result in results.values()}
    if statuses == {"passed"}:
        return StyledLine("done", "green")
    if statuses == {"not_started"}:
        return StyledLine("not started")
    phrases = []
    for status, label in _LABEL_BY_UNFINISHED_STATUS.items():
        if names := [name for name, result in results.items() if result.status == status]:
            phrases.append(f"{label} {', '.join(names)}")
    return StyledLine("; ".join(phrases), "red" if "failed" in statuses else "yellow")
