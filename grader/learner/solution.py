"""The solution command: the learner's function beside the reference, with an explanation."""

import re
import textwrap
from itertools import zip_longest

from grader.analysis.classes import split_indent
from grader.errors import UserError
from grader.grading.pipeline import SubmissionGrader
from grader.learner.session import find_target_function, select_functions
from grader.models.answer_key import GradedFunction, Reference
from grader.reporting.styled_line import StyledLine

_DOCSTRING_PATTERN = re.compile(r'^ *"""[\s\S]*?"""\n', re.MULTILINE)
_LOOP_PATTERN = re.compile(r"^[^#\n]*?\b(for|while)\b", re.MULTILINE)
_COLUMN_SEPARATOR = "  | "
_MAX_PARAGRAPH_COLUMNS = 100
_VECTORIZATION_ADVICE = (
    "Your function has a loop where the reference is vectorized. The reference passes a whole "
    "array to NumPy, which runs the same loop much faster. Find the NumPy operation that replaces "
    "your loop."
)


def select_solutions(grader: SubmissionGrader, name: str | None) -> list[GradedFunction]:
    """Return the functions whose solutions `name` asks for. Only a single one can be unsolved."""
    key = grader.key
    if not key.references:
        raise UserError(f"A handout has no solutions. Try: grader hint {name or ''}".rstrip())
    if not select_functions(key, name):
        raise UserError("Written questions have no solution to show.")
    if name is None:
        if function := find_target_function(grader):
            return [function]
        raise UserError(
            "Every function is correct, so pass the name of a function or an exercise. "
            f"For example: grader solution {key.functions[0].name}"
        )
    functions = select_functions(key, name)
    for function in functions:
        if is_unsolved(grader, function):
            return [function]
    return functions


def is_unsolved(grader: SubmissionGrader, function: GradedFunction) -> bool:
    """Return whether `function` does not pass, so that its solution needs a confirmation."""
    return grader.grade_without_search(function).status != "passed"


def format_solutions(
    grader: SubmissionGrader, functions: list[GradedFunction], width: int
) -> list[StyledLine]:
    """Return the solutions of `functions` for `width` columns, with blank lines between them."""
    lines: list[StyledLine] = []
    for function in functions:
        if lines:
            lines.append(StyledLine(""))
        lines += _format_solution(grader, function, width)
    return lines


def _format_solution(
    grader: SubmissionGrader, function: GradedFunction, width: int
) -> list[StyledLine]:
    """Return both versions of `function`, and its explanation, for `width` columns."""
    reference = grader.key.references[function.name]
    submitted_source = _get_submitted_source(grader, function)
    lines = [StyledLine(row) for row in format_sources(submitted_source, reference.source, width)]
    for paragraph in explain_solution(grader, function):
        rows = textwrap.wrap(paragraph, min(width, _MAX_PARAGRAPH_COLUMNS))
        lines += [StyledLine(row, "cyan") for row in ("", *rows)]
    return lines


def explain_solution(grader: SubmissionGrader, function: GradedFunction) -> list[str]:
    """Return the paragraphs that go with the reference of `function`."""
    paragraphs = []
    if function.explanation:
        paragraphs.append(function.explanation)
    reference = grader.key.references[function.name]
    if _has_vectorizable_loop(_get_submitted_source(grader, function), reference):
        paragraphs.append(_VECTORIZATION_ADVICE)
    return paragraphs


def _get_submitted_source(grader: SubmissionGrader, function: GradedFunction) -> str:
    """Return the learner's `function` and its helpers, without docstrings."""
    listings = grader.grade_without_search(function).listings
    return _DOCSTRING_PATTERN.sub(
        "", "\n\n".join(split_indent(listing.text)[1] for listing in listings)
    )


def format_sources(submitted_source: str, reference_source: str, width: int) -> list[str]:
    """Return the two sources side by side if they fit in `width` columns, or else in sequence."""
    if not submitted_source:
        return reference_source.split("\n")
    left_rows = ["Yours", *submitted_source.split("\n")]
    right_rows = ["The reference", *reference_source.split("\n")]
    left_width = max(map(len, left_rows))
    right_width = max(map(len, right_rows))
    if left_width + len(_COLUMN_SEPARATOR) + right_width > width:
        return [*left_rows, "", *right_rows]
    return [
        f"{left_row:<{left_width}}{_COLUMN_SEPARATOR}{right_row}".rstrip()
        for left_row, right_row in zip_longest(left_rows, right_rows, fillvalue="")
    ]


def _has_vectorizable_loop(submitted_source: str, reference: Reference) -> bool:
    """Return whether `reference` uses NumPy, and has fewer loops than `submitted_source`."""
    uses_numpy = "np." in "".join(reference.modules.values())
    submitted_loop_count = len(_LOOP_PATTERN.findall(submitted_source))
    reference_loop_count = len(_LOOP_PATTERN.findall(reference.source))
    return uses_numpy and submitted_loop_count > reference_loop_count
