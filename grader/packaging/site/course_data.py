"""Builds the course's content for the page: lessons, stubs, questions and data files."""

import ast
from pathlib import Path, PurePosixPath

from grader.course import Course
from grader.learner.lesson_layout import build_lesson_layout
from grader.learner.stub import TERMINAL_INSTRUCTION_PATTERN, read_stub
from grader.models.answer_key import AnswerKey, Exercise
from grader.models.grade import round_points
from grader.packaging.site.assets import Assets
from grader.packaging.site.lesson_blocks import JsonObject, build_blocks
from grader.packaging.site.lesson_html import LessonRenderer
from grader.question_text import format_answers_file

_ANSWER_DELIMITER = "\0"


def build_course_data(key: AnswerKey, course: Course, assets: Assets) -> JsonObject:
    """Return the content for the required exercises of `key`, and add its files to `assets`."""
    data_url_by_name = {
        name: assets.add_file(PurePosixPath(name).name, content)
        for name, content in key.data_files.items()
    }
    url_by_path = {f"data/{name}": url for name, url in data_url_by_name.items()}
    for exercise in key.required_exercises:
        for suffix in (".md", ".py"):
            url_by_path[exercise.name + suffix] = f"#{exercise.name}"

    exercises = []
    glossary_html_by_path = {}
    for exercise in key.required_exercises:
        renderer = LessonRenderer(course.get_stub_path(f"{exercise.name}.md"), assets, url_by_path)
        exercises.append(_build_exercise_data(key, exercise, renderer))
        if (path := renderer.glossary_path) and path not in glossary_html_by_path:
            glossary_html_by_path[path] = renderer.render_html(path.read_text("utf-8-sig"))
    return {
        "title": key.title,
        "hasSolutions": bool(key.references),
        "maxScore": key.max_score,
        "glossaryHtml": "".join(glossary_html_by_path.values()),
        "dataFiles": [{"name": name, "url": url} for name, url in data_url_by_name.items()],
        "answersTemplate": _build_answers_template(key),
        "exercises": exercises,
    }


def _build_exercise_data(
    key: AnswerKey, exercise: Exercise, renderer: LessonRenderer
) -> JsonObject:
    stub_path = renderer.lesson_path.with_suffix(".py")
    stub = read_stub(key, exercise, stub_path)
    layout = build_lesson_layout(key, exercise, stub, renderer.lesson_path)
    functions = [
        each for each in key.functions + key.final_checks if each.exercise == exercise.name
    ]
    points_by_name = {function.name: round_points(function.points) for function in functions}
    plotted_names = {function.name for function in functions if function.plots}
    return {
        "name": exercise.name,
        "title": exercise.title[:1].upper() + exercise.title[1:],
        "path": f"exercises/{stub_path.name}",
        "stub": _read_editor_text(stub_path) if exercise.function_names else None,
        "imports": exercise.imports,
        "isGraded": exercise in key.graded_exercises,
        "functions": [
            {"name": name, "points": points_by_name.get(name, 0)}
            for name in exercise.function_names
        ],
        "hasPlots": bool(plotted_names),
        "questions": [
            {
                "name": question.name,
                "points": question.points,
                "promptHtml": renderer.render_html(question.prompt),
            }
            for question in key.questions
            if question.exercise == exercise.name
        ],
        "blocks": build_blocks(layout, exercise, renderer, plotted_names),
    }


def _read_editor_text(stub_path: Path) -> str:
    """Return the stub without what applies only in a terminal.

    That is its docstring's instructions, and an `if __name__` block that imports the grader.
    """
    source = stub_path.read_text("utf-8-sig")
    module = ast.parse(source)
    lines = source.split("\n")
    for statement in reversed(module.body):
        line_range = slice(statement.lineno - 1, statement.end_lineno)
        text = "\n".join(lines[line_range])
        if text.startswith("if __name__") and "import grader" in text:
            del lines[line_range]
        elif statement is module.body[0] and ast.get_docstring(module):
            lines[line_range] = [_remove_terminal_instructions(text)]
    return "\n".join(lines).strip() + "\n"


def _remove_terminal_instructions(literal: str) -> str:
    """Return the source `literal` of a docstring without the sentences about a terminal."""
    if not literal.endswith(('"""', "'''")):
        return literal
    body, closing_quotes = literal[:-3], literal[-3:]
    return TERMINAL_INSTRUCTION_PATTERN.sub("", body) + closing_quotes


def _build_answers_template(key: AnswerKey) -> list[str | JsonObject]:
    """Return the text of answers.md as a list, with {"name": NAME} in place of each answer."""
    if not key.questions:
        return []
    placeholders = {
        question.name: f"{_ANSWER_DELIMITER}{question.name}{_ANSWER_DELIMITER}"
        for question in key.questions
    }
    parts = format_answers_file(key.questions, placeholders).split(_ANSWER_DELIMITER)
    return [{"name": part} if index % 2 else part for index, part in enumerate(parts)]
