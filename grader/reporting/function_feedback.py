"""Formats the result of one function as text: its message, code, evidence and points."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator

from grader.models.grade import CodeListing, Evidence, FunctionResult, round_points
from grader.phrases import join_phrases
from grader.reporting.listings import get_excerpt_line_numbers
from grader.reporting.styled_line import StyledLine
from grader.scoring import format_distance

_MAX_OUTPUT_LINES = 5  # Of what the learner's code printed.
_MAX_LISTED_CHECKS = 2


def needs_attention(result: FunctionResult) -> bool:
    """Return whether `result` failed or has a diagnosis, such as a misspelled function name."""
    return result.status == "failed" or result.mistake_id is not None


def is_started(result: FunctionResult) -> bool:
    return result.status != "not_started"


def format_location(result: FunctionResult) -> str:
    """Return the location of `result`. A cell's line number is kept only beside an excerpt."""
    if any(listing.highlights for listing in result.listings):
        return result.location
    return strip_cell_line_number(result.location)


def strip_cell_line_number(location: str) -> str:
    """Return `location` without a cell's line number, which a notebook does not show."""
    return re.sub(r", line \d+$", "", location)


def format_failure(result: FunctionResult, include_hint: bool = True) -> list[StyledLine]:
    """Return the message, highlighted code, evidence, points and first hint of `result`."""
    color = "red" if result.status == "failed" else "yellow"
    lines = [StyledLine(f"{format_location(result)}  {result.message}".strip(), color)]
    for listing in result.listings:
        lines += _format_excerpt(listing)
    lines += [StyledLine(f"  {text}") for text in format_evidence(result)]
    if result.failed_check_titles and result.max_score:
        lines += [StyledLine(f"  {text}") for text in format_points(result)]
    if include_hint and needs_attention(result) and result.hints:
        lines.append(StyledLine(f"  {result.hints[0]}", "cyan"))
    return lines


def format_evidence(result: FunctionResult) -> list[str]:
    """Return the lines that state what was observed, without any advice."""
    lines = []
    if evidence := result.evidence:
        lines += _format_call(evidence)
        # A traceback that only repeats the location of the message adds nothing.
        if any(not frame.startswith(f"{result.location}: ") for frame in evidence.traceback):
            lines += [f"at {frame}" for frame in evidence.traceback]
        lines += _format_output(evidence.output)
        if evidence.variable_trace:
            lines.append("Values of your variables:")
            lines += [f"  {row}" for row in evidence.variable_trace]
    if result.replaced_dependencies:
        names = join_phrases(result.replaced_dependencies)
        lines.append(f"Checked with a correct {names} in place of yours.")
    return lines


def format_points(result: FunctionResult) -> list[str]:
    """Return the score of `result`, and the reason for each check that earned nothing."""
    score_text = f"{result.score} of {result.max_score} points"
    if result.near_miss_points:
        base_score = round_points(result.score - result.near_miss_points)
        score_text += f" (raised from {base_score}, because it is {format_distance(result)})"
    lines = [f"{score_text}. {_format_checks('Failed', result.failed_check_titles)}."]
    titles_by_reason = defaultdict(list)
    for title, reason in zip(result.unjudged_check_titles, result.unjudged_reasons, strict=False):
        titles_by_reason[reason].append(title)
    for reason, titles in titles_by_reason.items():
        lines.append(f"{_format_checks('Uncounted', titles)} ({reason}).")
    return lines


def _format_checks(adjective: str, titles: list[str]) -> str:
    """Return text such as 'Failed checks: "a", "b"'."""
    noun = "check" if len(titles) == 1 else "checks"
    quoted_titles = ", ".join(f'"{title}"' for title in titles[:_MAX_LISTED_CHECKS])
    if len(titles) > _MAX_LISTED_CHECKS:
        quoted_titles += f" and {len(titles) - _MAX_LISTED_CHECKS} more"
    return f"{adjective} {noun}: {quoted_titles}"


def _format_excerpt(listing: CodeListing) -> Iterator[StyledLine]:
    """Yield the highlighted lines and their neighbors, with carets under each highlight."""
    lines = listing.text.split("\n")
    for line_number in get_excerpt_line_numbers(listing):
        line = lines[line_number - listing.first_line]
        yield StyledLine(f"{line_number:>4} | {line}".rstrip())
        for highlighted_line, start, end in listing.highlights:
            if highlighted_line == line_number:
                padding = " " * _compute_display_width(line[:start])
                carets = "^" * max(_compute_display_width(line[start:end]), 1)
                yield StyledLine(f"     | {padding}{carets} {listing.caption}", "red")


def _compute_display_width(text: str) -> int:
    """Return the terminal columns of `text`. A wide character takes two, a combining one none."""
    wide_count = sum(unicodedata.east_asian_width(character) in "WF" for character in text)
    combining_count = sum(unicodedata.combining(character) != 0 for character in text)
    return len(text) + wide_count - combining_count


def _format_call(evidence: Evidence) -> list[str]:
    lines = []
    if evidence.call:
        lines += evidence.call.split("\n")
    if evidence.actual:
        lines.append(f"  {evidence.actual}")
    if evidence.expected:
        prefix = "but" if evidence.actual else "This"
        lines.append(f"  {prefix} should {evidence.expected}")
    return lines


def _format_output(output: str) -> list[str]:
    lines = output.splitlines()
    if not lines:
        return []
    if len(lines) > _MAX_OUTPUT_LINES:
        lines = [*lines[:_MAX_OUTPUT_LINES], "..."]
    return ["It printed:", *(f"  | {line}" for line in lines)]
