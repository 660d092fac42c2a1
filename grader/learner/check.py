"""The check command, which is also plain `grader`: grades functions and reports the progress."""

from collections.abc import Iterable

from grader.grading.pipeline import SubmissionGrader
from grader.learner.session import (
    find_next_function,
    find_target_function,
    find_unsolved_function,
    select_functions,
)
from grader.models.answer_key import AnswerKey, GradedFunction
from grader.models.grade import FunctionResult, round_points
from grader.phrases import join_phrases
from grader.reporting.function_feedback import is_started, needs_attention
from grader.reporting.progress import (
    ResultsByName,
    format_failures,
    format_next_step,
    format_questions,
    format_summary,
)
from grader.reporting.styled_line import StyledLine
from grader.scoring import compute_total_score


def check_functions(grader: SubmissionGrader, name: str | None = None) -> dict[str, FunctionResult]:
    """Grade the function or exercise `name`, or the whole course. Return the results by name.

    For a `name`, these include the final checks of its exercise that call it and that can run.
    """
    functions = select_functions(grader.key, name)
    results = {function.name: grader.grade_function(function) for function in functions}
    for final_check in grader.key.final_checks:
        if name is None or (functions and _is_related(final_check, name, functions[0].exercise)):
            result = grader.grade_function(final_check)
            if name is None or result.status != "blocked":
                results[final_check.name] = result
    return add_failed_prerequisites(grader, results)


def _is_related(final_check: GradedFunction, name: str, exercise_name: str) -> bool:
    """Return whether `final_check` is in `exercise_name`, and `name` is that or tested by it."""
    if final_check.exercise != exercise_name:
        return False
    return name == exercise_name or name in final_check.tested_function_names


def add_failed_prerequisites(
    grader: SubmissionGrader, results: dict[str, FunctionResult]
) -> dict[str, FunctionResult]:
    """Return `results`, preceded by those of the failed prerequisites if a function is blocked."""
    prerequisite_results = {
        function.name: grader.grade_function(function)
        for function in find_blocking_prerequisites(grader, results)
    }
    return prerequisite_results | results


def find_blocking_prerequisites(
    grader: SubmissionGrader, results: ResultsByName
) -> list[GradedFunction]:
    """Return the failed prerequisites if a function in `results` is blocked, and otherwise []."""
    blocked_names = [name for name, result in results.items() if result.status == "blocked"]
    if all(grader.key.get_function(name).is_final_check for name in blocked_names):
        return []
    return grader.get_failed_prerequisites()


def format_course_summary(grader: SubmissionGrader) -> list[StyledLine]:
    """Grade the whole course, and return its first failure, the progress and the next step."""
    results = check_functions(grader)
    next_function = find_next_function(grader, results)
    notes = grader.collect_notes()
    return format_summary(grader.key, results, notes, next_function, include_all_failures=False)


def format_named_summary(grader: SubmissionGrader, name: str) -> list[StyledLine]:
    """Grade the function or exercise `name`, and return its results and the next step."""
    results = check_functions(grader, name)
    lines = []
    for function_name, result in results.items():
        function = grader.key.get_function(function_name)
        if failure_lines := list(format_failures(grader.key, {function_name: result})):
            lines += failure_lines
        else:
            text = " ".join(describe_result(grader, function, result))
            lines.append(StyledLine(text, "green" if result.status == "passed" else None))
    lines += format_exercise_score(grader.key, name, results)
    lines += format_notes(grader.collect_notes())
    return [*lines, _format_named_next_step(grader, name, results)]


def _format_named_next_step(
    grader: SubmissionGrader, name: str, results: ResultsByName
) -> StyledLine:
    """Return the next step for `name`, or for the rest of the course if its `results` all pass."""
    if all(result.status == "passed" for result in results.values()):
        next_function = find_target_function(grader)
        results = {
            function.name: grader.grade_without_search(function)
            for function in grader.key.functions + grader.key.final_checks
            if next_function is None or function.name in results
        }
    else:
        next_function = find_unsolved_function(grader, select_functions(grader.key, name))
    if next_function:
        results = {**results, next_function.name: grader.grade_function(next_function)}
    return format_next_step(grader.key, results, next_function)


def describe_result(
    grader: SubmissionGrader, function: GradedFunction, result: FunctionResult
) -> list[str]:
    """Return the verdict on `function` as one message, followed by any sentences about it."""
    if function.is_final_check:
        if result.status == "passed":
            return list(filter(None, ["The final check passes.", function.explanation]))
        return [result.message]
    if function.has_hidden_answer:
        return [result.message]
    sentences = [f"{function.name} is correct." if result.status == "passed" else result.message]
    # A result with failed checks has its points beside those.
    if function in grader.key.functions and not result.failed_check_titles:
        sentences.append(f"{result.score} of {result.max_score} points.")
    if result.status == "passed":
        sentences += _describe_replacements(grader, result.replaced_dependencies)
    return sentences


def _describe_replacements(grader: SubmissionGrader, dependency_names: list[str]) -> list[str]:
    """Return which dependencies were replaced to grade a function, and what each still needs."""
    if not dependency_names:
        return []
    sentences = [
        f"It was checked with a correct {join_phrases(dependency_names)} in place of yours."
    ]
    for dependency in filter(None, map(grader.key.find_function, dependency_names)):
        result = grader.grade_without_search(dependency)
        if result.status != "passed":  # One that passes was replaced because it is slow.
            action = "fixing" if is_started(result) or needs_attention(result) else "writing"
            sentences.append(f"{dependency.name} still needs {action}.")
    if len(sentences) > 1:
        sentences.append("Until then, your own calls and plots may be wrong.")
    return sentences


def format_exercise_score(key: AnswerKey, name: str, results: ResultsByName) -> list[StyledLine]:
    """Return the score of `name` if it is an exercise with several functions, and its questions."""
    own_results = [results[function.name] for function in select_functions(key, name)]
    lines = []
    if len(own_results) > 1:
        score = compute_total_score(own_results)
        max_score = round_points(sum(result.max_score for result in own_results))
        lines.append(StyledLine(f"{name}: {score} of {max_score} points."))
    return lines + format_questions(each for each in key.questions if each.exercise == name)


def format_notes(notes: Iterable[str]) -> list[StyledLine]:
    return [StyledLine(f"Note: {note}", "yellow") for note in notes]
