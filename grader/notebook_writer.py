"""Writes Jupyter notebooks. A handout does not install nbformat, so this does not use it."""

import json
import re
from collections.abc import Iterable
from typing import Literal, NamedTuple

_KERNEL_SPEC = {"name": "python3", "display_name": "Python 3", "language": "python"}
_FIGURE_MARKER = "<!-- lesson figure -->\n\n"
_FIGURE_PATTERN = re.compile(_FIGURE_MARKER + r"!\[[^\n]{0,1000}\]\(data:[\w/;,+=]*\)")


class NotebookCell(NamedTuple):
    """A cell to write. It has no outputs and no execution count."""

    cell_type: Literal["code", "markdown"]
    text: str
    tags: tuple[str, ...] = ()
    id: str = ""  # By default, it is derived from the cell's index.


def build_figure_cell(description: str, data_uri: str) -> NotebookCell:
    """Return a cell that shows a lesson's image. Every front end renders a data URI."""
    return NotebookCell("markdown", f"{_FIGURE_MARKER}![{description}]({data_uri})")


def remove_figure(text: str) -> str:
    """Return the cell's `text` without the image of `build_figure_cell`, if it has one."""
    return _FIGURE_PATTERN.sub("", text) if _FIGURE_MARKER in text else text


def format_notebook(cells: Iterable[NotebookCell]) -> str:
    """Return the JSON of a notebook in format 4.5 that has the non-empty `cells`."""
    non_empty_cells = [cell for cell in cells if cell.text]
    notebook = {
        "cells": [_encode_cell(cell, index) for index, cell in enumerate(non_empty_cells)],
        "metadata": {"kernelspec": _KERNEL_SPEC},
        "nbformat": 4,
        "nbformat_minor": 5,
    }
    return json.dumps(notebook, indent=1, ensure_ascii=False) + "\n"


def _encode_cell(cell: NotebookCell, index: int) -> dict[str, object]:
    fields: dict[str, object] = {
        "cell_type": cell.cell_type,
        "id": cell.id or f"cell-{index}",
        "metadata": {"tags": list(cell.tags)} if cell.tags else {},
        "source": cell.text.splitlines(keepends=True),
    }
    if cell.cell_type == "code":
        fields.update(execution_count=None, outputs=[])
    return fields
