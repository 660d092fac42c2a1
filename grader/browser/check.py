"""The page's "Check" button: grades one exercise, and describes each of its results."""

from collections.abc import Iterable

from msgspec.structs import replace

from grader.browser import underlines
from grader.browser.page_grader import PageGrader
from grader.browser.replies import CheckReply, FunctionReport
from grader.learner.check import describe_result, find_blocking_prerequisites
from grader.learner.command_syntax import remove_commands
from grader.learner.hint_builder import collect_hints
from grader.models.answer_key import Exercise, GradedFunction
from grader.models.grade import FunctionResult
from grader.reporting.function_feedback import format_evidence, format_points
from grader.reporting.listings import DEFINITION_CAPTION

_UNJUDGED_ADVICE = (
    'It may be correct or incorrect. To find out, click "Download my work", and then submit that '
    "file or check it with the grader installed on a computer."
)


def check_exercise(grader: PageGrader, exercise: Exercise, should_search: bool) -> CheckReply:
    """Grade the functions and final checks of `exercise`, after any prerequisite that blocks one.

    Without `should_search`, there is no faulty line or near-miss credit yet.
    """
    key = grader.key
    functions = [
        function
        for function in key.prerequisites + key.functions + key.final_checks
        if function.exercise == exercise.name
    ]
    verdicts = {function.name: grader.grade_without_search(function) for function in functions}
    blocker_names = {name for function in functions for name in _get_blockers(grader, function)}
    prerequisites = [
        function
        for function in find_blocking_prerequisites(grader, verdicts)
        if function.name in blocker_names and function.name not in verdicts
    ]
    reports = [
        _build_report(grader, function, should_search) for function in prerequisites + functions
    ]
    # The note about a blocked function only repeats its verdict.
    judged_names = [each.name for each in reports if each.status not in ("unjudged", "blocked")]
    return CheckReply(
        results=reports,
        notes=_remove_commands(grader.collect_function_notes(judged_names)),
        syntax_errors=underlines.find_syntax_errors(grader),
    )


def _build_report(
    grader: PageGrader, function: GradedFunction, should_search: bool
) -> FunctionReport:
    limitation = grader.find_limitation(function)
    result = grader.grade_function(function, should_search and not limitation)
    is_graded = function not in grader.key.prerequisites
    report = FunctionReport(
        name=function.name,
        is_final_check=function.is_final_check,
        status=result.status,
        score=result.score if is_graded else 0,
        max_score=result.max_score if is_graded else 0,
        sentences=[],
    )
    if limitation:
        subject = "The final check" if function.is_final_check else function.name
        sentences = [f"{subject} cannot be checked in the browser.", limitation, _UNJUDGED_ADVICE]
        return replace(report, status="unjudged", score=0, sentences=sentences)
    report.sentences = _remove_commands(describe_result(grader, function, result))
    if result.status == "passed":
        if function.has_hidden_answer:
            report.status = "unjudged"
        elif not function.is_final_check:  # That of a final check is among its sentences.
            report.explanation = remove_commands(function.explanation)
        return report

    hints = collect_hints(grader, function) if should_search else result.hints
    report.hints = _remove_commands(hints)
    if result.failed_check_titles and report.max_score:
        report.points = format_points(result)
    _add_evidence(report, result)
    _add_underlines(report, grader, function, result)
    return report


def _add_evidence(report: FunctionReport, result: FunctionResult) -> None:
    """Set the evidence of `report`, with what the call printed in a field of its own."""
    if result.evidence:
        report.output = result.evidence.output
        result = replace(result, evidence=replace(result.evidence, output=""))
    report.evidence = format_evidence(result)


def _add_underlines(
    report: FunctionReport, grader: PageGrader, function: GradedFunction, result: FunctionResult
) -> None:
    """Underline the highlights of `result`, or else the definition that needs attention."""
    report.underlines = underlines.find_underlines(grader, result)
    if report.underlines:
        report.caption = next((each.caption for each in result.listings if each.caption), "")
    elif result.status == "failed":
        report.underlines = underlines.find_definition_underlines(grader, function.name)
        report.caption = DEFINITION_CAPTION if report.underlines else ""
    elif result.status == "blocked":
        # A blocker in the same exercise is underlined by its own result.
        for blocker in filter(None, map(grader.key.find_function, _get_blockers(grader, function))):
            if blocker.exercise != function.exercise:
                report.underlines += underlines.find_definition_underlines(grader, blocker.name)
                report.caption = "correct this first"


def _get_blockers(grader: PageGrader, function: GradedFunction) -> tuple[str, ...]:
    run = grader.runs.get(function.name)
    return run.blocked_by if run else ()


def _remove_commands(messages: Iterable[str]) -> list[str]:
    return list(filter(None, map(remove_commands, messages)))
