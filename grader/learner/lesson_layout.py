"""Places an exercise's stubs and questions in its lesson, for the workbook and for the site."""

import re
from pathlib import Path
from typing import NamedTuple

from grader.errors import UserError, build_unknown_name_error
from grader.learner.lesson import (
    CodeBlock,
    FigureBlock,
    LessonBlock,
    StubsBlock,
    TextBlock,
    read_lesson,
)
from grader.learner.stub import Statement, Stub
from grader.models.answer_key import AnswerKey, Exercise, Question
from grader.models.names import get_top_level_name

_TERMINAL_PARAGRAPH_PATTERN = re.compile(r"(\A|\n\n)In a terminal[:,].*(\n.+)*")


class TaskBlock(NamedTuple):
    """The position at which the learner completes `statements` of the stub."""

    statements: list[Statement]
    function_names: list[str]  # Those in its marker. If empty, it has the rest of the stub.


class QuestionBlock(NamedTuple):
    """The position at which the learner answers a written question."""

    question: Question
    number: int  # Among all the questions of the key, from 1.


type LayoutBlock = TextBlock | CodeBlock | FigureBlock | TaskBlock | QuestionBlock


def build_lesson_layout(
    key: AnswerKey, exercise: Exercise, stub: Stub, lesson_path: Path
) -> list[LayoutBlock]:
    """Return the lesson at `lesson_path`, with each statement of `stub` and each question.

    Those that no marker takes come after the lesson. Paragraphs about a terminal are omitted.
    """
    return _LayoutBuilder(key, exercise, stub).build_blocks(lesson_path)


class _LayoutBuilder:
    """Tracks the statements and the questions of one exercise that no marker has taken yet."""

    def __init__(self, key: AnswerKey, exercise: Exercise, stub: Stub) -> None:
        self._exercise = exercise
        self._task = stub.task
        self._remaining_statements = list(stub.statements)
        self._is_graded = exercise in key.graded_exercises
        # By the name in a marker, which cannot have spaces.
        self._remaining_questions = {
            question.name.replace(" ", "_"): (question, number)
            for number, question in enumerate(key.questions, start=1)
            if question.exercise == exercise.name
        }

    def build_blocks(self, lesson_path: Path) -> list[LayoutBlock]:
        blocks = read_lesson(lesson_path)
        markers = [block for block in blocks if isinstance(block, StubsBlock)]
        for marker in markers:
            self._require_known_names(marker, lesson_path)
        code_markers = [marker for marker in markers if self._is_code_marker(marker)]
        has_named_marker = any(marker.function_names for marker in code_markers)
        layout: list[LayoutBlock] = []
        for block in blocks:
            # A lesson that introduces each function by itself replaces the stub's own description.
            if block in code_markers and not has_named_marker:
                layout.append(_describe_task(self._task, has_lesson=True))
            layout += self._convert_block(block)
        if not code_markers:
            layout.append(_describe_task(self._task, has_lesson=bool(blocks)))
        if self._remaining_statements or not code_markers:
            layout.append(self._take_statements(function_names=[]))
        return layout + self._take_questions(list(self._remaining_questions))

    def _is_code_name(self, name: str) -> bool:
        function_names = self._exercise.function_names
        return name in function_names or name in map(get_top_level_name, function_names)

    def _is_code_marker(self, marker: StubsBlock) -> bool:
        return not marker.function_names or any(map(self._is_code_name, marker.function_names))

    def _require_known_names(self, marker: StubsBlock, lesson_path: Path) -> None:
        if not self._is_graded:  # The key then lacks the exercise's questions.
            return
        for name in marker.function_names:
            if not self._is_code_name(name) and name not in self._remaining_questions:
                known_names = [*self._exercise.function_names, *self._remaining_questions]
                kind = "function or question" if self._remaining_questions else "function"
                error = build_unknown_name_error(kind, name, known_names)
                raise UserError(f"{lesson_path} has a stubs marker for {name}. {error}")

    def _convert_block(self, block: LessonBlock) -> list[LayoutBlock]:
        match block:
            case TextBlock(text):
                return [TextBlock(_TERMINAL_PARAGRAPH_PATTERN.sub("", text).strip())]
            case CodeBlock(source) if source.startswith("grader.") and not self._is_graded:
                return []
            case StubsBlock(names):
                tasks: list[LayoutBlock] = []
                if self._is_code_marker(block):
                    tasks.append(self._take_statements(list(filter(self._is_code_name, names))))
                return tasks + self._take_questions(names)
            case _:
                return [block]

    def _take_questions(self, names: list[str]) -> list[LayoutBlock]:
        """Return a block for each remaining question in `names`."""
        return [
            QuestionBlock(*self._remaining_questions.pop(name))
            for name in names
            if name in self._remaining_questions
        ]

    def _take_statements(self, function_names: list[str]) -> TaskBlock:
        """Return the remaining statements up to the last of `function_names`, or else all."""
        statements = self._remaining_statements
        if function_names:
            end_indices = (
                index + 1
                for index, statement in enumerate(statements)
                if statement.defined_name in map(get_top_level_name, function_names)
            )
            end_index = max(end_indices, default=0)
        else:
            end_index = len(statements)
        self._remaining_statements = statements[end_index:]
        return TaskBlock(statements[:end_index], function_names)


def _describe_task(task: str, has_lesson: bool) -> TextBlock:
    """Return the text above the stubs. It keeps the task's title only if no lesson gives one."""
    if not has_lesson:
        return TextBlock(f"## {task}")
    task_body = task.partition("\n")[2].lstrip("\n")
    return TextBlock(f"### Your turn\n\n{task_body}")
