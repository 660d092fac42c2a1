"""Declares a written question, which the instructor marks."""

__lazy_modules__ = ["grader.config"]

import inspect
import re
from collections.abc import Collection
from typing import NamedTuple

from grader.authoring.api import specs_by_exercise
from grader.authoring.arguments import validate_arguments
from grader.authoring.call_site import get_call_site
from grader.authoring.errors import CourseDefinitionError
from grader.config import MAX_POINTS, PART_NAME_RULE, is_valid_part_name
from grader.models.answer_key import Question
from grader.models.grade import round_points
from grader.models.names import get_top_level_name

# What Python makes of a LaTeX command, such as \frac or \times, in a string that is not raw.
_ESCAPED_COMMAND_PATTERN = re.compile(
    r"[\a\b\f\v][a-z]*|\r[a-z]+|\t(?:heta|imes|ext[a-z]{0,2}\b|ilde|frac)|\n(?:abla|otin)"
)
# These are also the ordinary start of a line, so they count only within inline mathematics.
_AMBIGUOUS_COMMAND_PATTERN = re.compile(r"\t[a-z]+|\n(?:e|eg|eq|i|ot|orm|u)(?![a-z])")
_INLINE_MATH_PATTERN = re.compile(r"\$\$.*?\$\$|\$(?P<inline>[^$]+)\$", re.DOTALL)
_LETTER_BY_ESCAPE = str.maketrans("\a\b\f\v\r\t\n", "abfvrtn")


class QuestionSpec(NamedTuple):
    """The declaration of a Question."""

    question: Question
    location: str  # "FILE:LINE", for error messages.


question_specs: list[QuestionSpec] = []  # Filled as the files in checks/ are imported.


@validate_arguments
def question(name: str, points: float, prompt: str) -> None:
    """Declare a written question. The workbook and answers.md get its prompt.

    Args:
        name: Identifies it in the settings, in a lesson's marker and in the grade tables.
        points: Its maximum score.
        prompt: Markdown, with LaTeX between dollar signs. Common indentation is removed.
    """
    if not is_valid_part_name(name) or name != name.strip():
        raise CourseDefinitionError(f"{name!r} cannot be a question's name: {PART_NAME_RULE}")
    if not 0 <= points <= MAX_POINTS:
        raise CourseDefinitionError(
            f"the points of {name} must be a number from 0 to {MAX_POINTS}, not {points!r}."
        )
    if command := _find_escaped_command(prompt):
        raise CourseDefinitionError(
            f"Python read the backslash of {command} in the prompt of {name} as an escape "
            'sequence. Write the prompt as a raw string: r"..."'
        )
    if not prompt.strip():
        raise CourseDefinitionError(
            f"the prompt of {name} is empty. Pass the question's text as the third argument."
        )
    call_site = get_call_site()
    declared_question = Question(
        name=name,
        exercise=call_site.exercise_name,
        points=round_points(points),
        prompt=inspect.cleandoc(prompt).strip(),
    )
    question_specs.append(QuestionSpec(declared_question, call_site.location))


def collect_questions(exercise_names: Collection[str]) -> list[Question]:
    """Return the questions of the loaded course, in the order of its exercises.

    Raise if one is outside `exercise_names`, or has the name of a function or another question.
    """
    owner_by_name = {
        get_top_level_name(spec.name).lower(): f"{spec.name} in {exercise_name}"
        for exercise_name, specs in specs_by_exercise.items()
        for spec in specs
    }
    for declared_question, location in question_specs:
        name = declared_question.name
        if declared_question.exercise not in exercise_names:
            raise CourseDefinitionError(
                f"the question {name} belongs to no exercise. Call question() in an exercise's "
                "file in checks/.",
                location,
            )
        if owner := owner_by_name.get(name.lower()):
            raise CourseDefinitionError(
                f"the question {name} has the same name as {owner}. Rename this question.", location
            )
        owner_by_name[name.lower()] = f"the question at {location}"
    return sorted((spec.question for spec in question_specs), key=lambda each: each.exercise)


def _find_escaped_command(prompt: str) -> str:
    """Return a LaTeX command whose backslash became a control character in `prompt`, or ""."""
    matches = [_ESCAPED_COMMAND_PATTERN.search(prompt)]
    for formula in _INLINE_MATH_PATTERN.findall(prompt):
        matches.append(_AMBIGUOUS_COMMAND_PATTERN.search(formula))
    return next((f"\\{match[0].translate(_LETTER_BY_ESCAPE)}" for match in matches if match), "")
