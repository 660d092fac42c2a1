"""The format of answers.md."""

import pytest

from grader.models.answer_key import Question
from grader.question_text import format_answers_file, parse_answers_file

QUESTIONS = [
    Question("why", "ex10_a", 1, "Why is $x^2$ convex?\n\n- Give two reasons."),
    Question("plot-2 b", "ex10_a", 2.5, "Plot it."),
]


def test_file_has_each_prompt_and_an_answer_placeholder():
    assert format_answers_file(QUESTIONS).endswith(
        "### Question 2: plot-2 b (2.5 points)\n\nPlot it.\n\n"
        "**Answer 2 (plot-2 b):**\n\n*Write your answer here.*\n"
    )


@pytest.mark.parametrize(
    "text", ["", "*", "here", "Plot it.", "# Title\n\n1. One\n\n```\n  x\n```", "Größe: $\\theta$"]
)
def test_parsing_returns_the_formatted_answers(text):
    text_by_name = {"why": text, "plot-2 b": "Second."}
    assert parse_answers_file(format_answers_file(QUESTIONS, text_by_name)) == text_by_name


def test_parsing_accepts_windows_line_endings_and_text_above_the_label():
    content = format_answers_file(QUESTIONS).replace("Plot it.", "Plot it.\nDone.")
    assert parse_answers_file(content.replace("\n", "\r\n")) == {"why": "", "plot-2 b": "Done."}


def test_file_without_markers_has_no_answers():
    assert parse_answers_file("Question 1") == {}
