"""A workbook has one score, in the kernel and as a file. The tests use a real kernel."""

import json
import os
import re
import uuid
from contextlib import ExitStack

import pytest
from jupyter_client.manager import run_kernel

from grader.submission.loader import load_submission
from tests.helpers import HALF_SLOPE, SOLUTIONS

CORRECT_DERIVATIVE = SOLUTIONS["dJ"]


class Editor:
    """The document model and the kernel messages of a notebook front end."""

    def __init__(self, path, sends_notebook_path):
        self.path = path
        self.environment = os.environ | {
            "JPY_SESSION_NAME": str(path) if sends_notebook_path else ""
        }
        self.cells = []
        self.deleted_ids = []
        self.exit_stack = ExitStack()

    def restart_kernel(self):
        self.exit_stack.close()
        self.kernel = self.exit_stack.enter_context(
            run_kernel(cwd=self.path.parent, env=self.environment)
        )

    def insert_cell(self, source, index=None, execution_count=None):
        cell = {"cell_type": "code", "id": uuid.uuid4().hex, "metadata": {}, "outputs": []}
        cell |= {"source": source, "execution_count": execution_count}
        self.cells.insert(len(self.cells) if index is None else index, cell)
        return cell

    def delete_cell(self, cell):
        self.cells.remove(cell)
        self.deleted_ids.append(cell["id"])

    def run_cell(self, cell, source=None):
        """Return what the cell printed or displayed. An empty cell is not sent to the kernel."""
        if source is not None:
            cell["source"] = source
        cell["execution_count"] = None
        if not cell["source"]:
            return ""
        request = self.kernel.session.msg(
            "execute_request", {"code": cell["source"], "silent": False}
        )
        request["metadata"] = {"cellId": cell["id"], "deletedCells": self.deleted_ids}
        self.kernel.shell_channel.send(request)
        self.deleted_ids = []
        output = ""
        while True:
            message = self.kernel.get_iopub_msg(timeout=60)
            content = message["content"]
            if message["parent_header"].get("msg_id") == request["header"]["msg_id"]:
                cell["execution_count"] = content.get("execution_count", cell["execution_count"])
                output += content.get("text", "") + content.get("data", {}).get("text/plain", "")
                if content.get("execution_state") == "idle":
                    return output

    def save_file(self):
        content = {"cells": self.cells, "metadata": {}, "nbformat": 4, "nbformat_minor": 5}
        self.path.write_text(json.dumps(content), "utf-8")

    def get_kernel_score(self):
        return float(re.search(r"Score +([\d.]+)/", self.run_cell(self.check_cell))[1])


@pytest.fixture(params=[True, False], ids=["file named", "file unknown"])
def editor(request, workspace):
    """A saved notebook with a correct J and an incorrect dJ, whose cells have run."""
    editor = Editor(workspace / "exercises" / "workbook.ipynb", sends_notebook_path=request.param)
    editor.import_cell = editor.insert_cell("import grader\nimport numpy as np")
    editor.insert_cell(SOLUTIONS["J"])
    editor.derivative_cell = editor.insert_cell(HALF_SLOPE)
    editor.check_cell = editor.insert_cell("grader.check()")
    editor.save_file()
    with editor.exit_stack:
        editor.restart_kernel()
        for cell in editor.cells[:3]:
            editor.run_cell(cell)
        yield editor


def duplicate_then_fix_original(editor):
    editor.insert_cell(HALF_SLOPE, 3, editor.derivative_cell["execution_count"])
    editor.run_cell(editor.derivative_cell, CORRECT_DERIVATIVE)


def add_correct_cell_above(editor):
    editor.run_cell(editor.insert_cell(CORRECT_DERIVATIVE, 1))


def add_incorrect_cell_above(editor):
    editor.run_cell(editor.derivative_cell, CORRECT_DERIVATIVE)
    editor.run_cell(editor.insert_cell(HALF_SLOPE, 1))


def add_cell_without_running(editor):
    editor.insert_cell(CORRECT_DERIVATIVE, 3)


def add_incorrect_cell_then_delete(editor):
    add_incorrect_cell_above(editor)
    editor.delete_cell(editor.cells[1])


def cut_and_paste(editor):
    editor.run_cell(editor.derivative_cell, CORRECT_DERIVATIVE)
    editor.delete_cell(editor.derivative_cell)
    editor.insert_cell(CORRECT_DERIVATIVE, 1, editor.derivative_cell["execution_count"])


def delete_then_undo(editor):
    editor.delete_cell(editor.derivative_cell)
    editor.run_cell(editor.check_cell)
    editor.cells.insert(2, editor.derivative_cell)


def rerun_imports_last(editor):
    editor.run_cell(
        editor.derivative_cell, "C = np.float64(2.5)\ndef dJ(t, c=C):\n    return 2 * (t - c)"
    )
    editor.run_cell(editor.import_cell)


def fix_duplicated_helper(editor):
    helper_cell = editor.insert_cell("def double(x):\n    return x", 1)
    editor.run_cell(editor.insert_cell(helper_cell["source"], 2))
    editor.run_cell(editor.derivative_cell, "def dJ(t):\n    return double(t - 2.5)")
    editor.run_cell(helper_cell, "def double(x):\n    return 2 * x")


def add_incorrect_cell_then_empty(editor):
    add_incorrect_cell_above(editor)
    editor.run_cell(editor.cells[1], "")


def delete_only_definition(editor):
    editor.delete_cell(editor.derivative_cell)


def edit_without_running(editor):
    editor.derivative_cell["source"] = CORRECT_DERIVATIVE


# The kernel's messages determine the result of these edits.
SCORE_BY_VISIBLE_EDIT = {
    duplicate_then_fix_original: 8,
    add_correct_cell_above: 8,
    add_incorrect_cell_above: 6,
    add_cell_without_running: 6,
    add_incorrect_cell_then_delete: 8,
    cut_and_paste: 8,
    delete_then_undo: 6,
    rerun_imports_last: 8,
    fix_duplicated_helper: 8,
}
# The kernel's messages do not determine the result of these, so the check sees them once saved.
SCORE_BY_INVISIBLE_EDIT = {
    add_incorrect_cell_then_empty: 8,
    delete_only_definition: 4,
    edit_without_running: 8,
}


@pytest.mark.parametrize("edit", SCORE_BY_VISIBLE_EDIT)
def test_score_is_the_same_before_and_after_saving(edit, editor, grade_submission):
    edit(editor)
    assert editor.get_kernel_score() == SCORE_BY_VISIBLE_EDIT[edit]
    editor.save_file()
    assert editor.get_kernel_score() == SCORE_BY_VISIBLE_EDIT[edit]
    assert grade_submission(load_submission(editor.path)).score == SCORE_BY_VISIBLE_EDIT[edit]


@pytest.mark.parametrize("editor", [True], indirect=True)
@pytest.mark.parametrize("edit", SCORE_BY_INVISIBLE_EDIT)
def test_score_is_the_same_once_saved(edit, editor, grade_submission):
    edit(editor)
    editor.save_file()
    assert editor.get_kernel_score() == SCORE_BY_INVISIBLE_EDIT[edit]
    assert grade_submission(load_submission(editor.path)).score == SCORE_BY_INVISIBLE_EDIT[edit]


@pytest.mark.parametrize("should_save_first", [False, True])
def test_unsaved_deletion_of_the_only_definition_gets_a_note(should_save_first, editor):
    if should_save_first:
        editor.save_file()
    delete_only_definition(editor)
    assert "defines dJ was deleted or cut" in editor.run_cell(editor.check_cell)


def test_commands_after_a_restart_report_unexecuted_cells(editor):
    editor.save_file()
    editor.restart_kernel()
    editor.run_cell(editor.import_cell)
    for command in ("grader.check()", "grader.check('ex01')", "grader.hint()"):
        output = editor.run_cell(editor.check_cell, command)
        assert "not been run" in output
        assert ".py" not in output
