"""Converts the layout of a lesson to the blocks that src/lesson.js displays."""

import ast
from pathlib import Path
from typing import Any
from urllib.parse import quote

from grader.learner.lesson import CodeBlock, FigureBlock, TextBlock
from grader.learner.lesson_layout import LayoutBlock, QuestionBlock, TaskBlock
from grader.models.answer_key import Exercise
from grader.models.names import get_top_level_name
from grader.packaging.site.lesson_html import LessonRenderer

type JsonObject = dict[str, Any]

_PLOT_COMMANDS = ("show", "explore")


def build_blocks(
    layout: list[LayoutBlock], exercise: Exercise, renderer: LessonRenderer, plotted_names: set[str]
) -> list[JsonObject]:
    """Return the blocks for `layout`. Each function of `exercise` is in exactly one task.

    As in the workbook, the plot of each function in `plotted_names` follows its task.
    """
    layout = _merge_static_blocks(layout, renderer.lesson_path.parent)
    names_by_index = _assign_functions(layout, exercise)
    blocks: list[JsonObject] = []
    for index, block in enumerate(layout):
        match block:
            case TextBlock(text) if text.strip():
                blocks.append({"type": "html", "html": renderer.render_html(text)})
            case CodeBlock(source):
                blocks += _convert_example(source, exercise)
            case TaskBlock() if index in names_by_index:
                names = names_by_index[index]
                blocks.append({"type": "task", "functionNames": names})
                blocks += [_build_plot_block(name, {}) for name in names if name in plotted_names]
            case QuestionBlock(question):
                blocks.append({"type": "question", "name": question.name})
    return blocks


def _merge_static_blocks(layout: list[LayoutBlock], lesson_directory: Path) -> list[LayoutBlock]:
    """Return `layout` with each run of text and figures as one TextBlock.

    An example inside a `details` element joins the text, so that it stays hidden with it.
    """
    merged: list[LayoutBlock] = []
    text = ""
    for block in layout:
        match block:
            case TextBlock():
                text += f"{block.text}\n\n"
            case FigureBlock(description, path):
                address = quote(path.relative_to(lesson_directory).as_posix())
                text += f"![{description}]({address})\n\n"
            case CodeBlock(source) if text.count("<details") > text.count("</details>"):
                text += f"```python\n{source}\n```\n\n"
            case _:
                merged += [TextBlock(text), block]
                text = ""
    return [*merged, TextBlock(text)]


def _assign_functions(layout: list[LayoutBlock], exercise: Exercise) -> dict[int, list[str]]:
    """Return the function names for each TaskBlock that has any, by its index in `layout`.

    A function goes to the first task that names it or its class, or else to the one that has its
    definition, or else to the last.
    """
    tasks = {index: block for index, block in enumerate(layout) if isinstance(block, TaskBlock)}
    names_by_index: dict[int, list[str]] = {}
    for name in exercise.function_names:
        top_level_name = get_top_level_name(name)
        naming_indices = [
            index
            for index, task in tasks.items()
            if {name, top_level_name} & {*task.function_names}
        ]
        defining_indices = [
            index
            for index, task in tasks.items()
            if any(statement.defined_name == top_level_name for statement in task.statements)
        ]
        task_index = [*naming_indices, *defining_indices, max(tasks)][0]
        names_by_index.setdefault(task_index, []).append(name)
    return names_by_index


def _convert_example(source: str, exercise: Exercise) -> list[JsonObject]:
    """Return an example for `source`, and then a plot for each of its plot commands.

    The example omits all top-level `grader.COMMAND()` calls, for which the page has controls.
    """
    try:
        statements = ast.parse(source).body
    except SyntaxError:  # A lesson may demonstrate one.
        statements = []
    plots: list[JsonObject] = []
    lines = source.split("\n")
    for statement in reversed(statements):
        match statement:
            case ast.Expr(ast.Call(ast.Attribute(ast.Name("grader"), command)) as call):
                if command in _PLOT_COMMANDS:
                    plots.insert(0, _convert_plot_call(call, exercise))
            case ast.Import([ast.alias("grader")]):
                pass
            case _:
                continue
        del lines[statement.lineno - 1 : statement.end_lineno]
    has_code = any(line.strip() and not line.lstrip().startswith("#") for line in lines)
    example = {"type": "example", "source": "\n".join(lines).strip()}
    return [example, *plots] if has_code else plots


def _convert_plot_call(call: ast.Call, exercise: Exercise) -> JsonObject:
    """Return the block for `grader.show(NAME, OPTION=NUMBER, ...)`. NAME defaults to `exercise`."""
    name = exercise.name
    if call.args:
        argument = call.args[0]
        name = str(argument.value) if isinstance(argument, ast.Constant) else ast.unparse(argument)
    options: JsonObject = {}
    for keyword in call.keywords:
        try:
            value = ast.literal_eval(keyword.value)
        except ValueError:  # It is not a literal, so the slider starts at its default.
            continue
        if keyword.arg and isinstance(value, int | float):
            options[keyword.arg] = value
    return _build_plot_block(name, options)


def _build_plot_block(name: str, options: JsonObject) -> JsonObject:
    return {"type": "plot", "name": name, "options": options}
