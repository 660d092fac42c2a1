"""The reconstruction of a notebook from its saved cells and a recorded history, with no kernel."""

import pytest

from grader.learner.kernel_history import KernelHistory, SaveStamp
from grader.learner.kernel_notebook import reconstruct_notebook
from grader.submission.notebooks import Cell

FIRST_SAVE = SaveStamp(modified_ns=1, size_bytes=100)
SECOND_SAVE = SaveStamp(modified_ns=2, size_bytes=100)
OLD_F = "def f(x):\n    return x + 1"
NEW_F = "def f(x):\n    return x + 2"
CHECK = "grader.check()"


class FakeKernel:
    """Records execute requests in a KernelHistory, and runs nothing."""

    def __init__(self):
        self.history = KernelHistory(FIRST_SAVE, FIRST_SAVE)
        self.executed_cells = []

    def run_cell(self, cell_id, code, deleted_ids=(), save_stamp=FIRST_SAVE):
        execution_count = len(self.executed_cells) + 1
        request = {
            "msg_id": str(execution_count),
            "metadata": {"cellId": cell_id, "deletedCells": deleted_ids},
            "content": {"code": code},
        }
        self.history.record_request(request, execution_count, save_stamp)
        if code:
            self.executed_cells.append(Cell("code", code, execution_count, cell_id))

    def reconstruct_texts_and_notes(self, **saved_text_by_id):
        cells, notes = reconstruct_notebook(
            saved_cells=[
                Cell("code", text, 0, cell_id) for cell_id, text in saved_text_by_id.items()
            ],
            executed_cells=self.executed_cells,
            history=self.history,
            function_names=["f", "g"],
        )
        return [cell.text for cell in cells], notes


@pytest.fixture
def kernel():
    return FakeKernel()


def test_unsaved_execution_replaces_the_saved_cell_with_its_id(kernel):
    kernel.run_cell("a", NEW_F)
    assert kernel.reconstruct_texts_and_notes(a=OLD_F, b=CHECK) == ([NEW_F, CHECK], [])


def test_later_save_overrides_an_execution_with_a_note(kernel):
    kernel.run_cell("a", OLD_F)
    kernel.run_cell("b", CHECK, save_stamp=SECOND_SAVE)
    texts, [note] = kernel.reconstruct_texts_and_notes(a=NEW_F, b=CHECK)
    assert texts == [NEW_F, CHECK]
    assert "define f have not been run" in note


@pytest.mark.parametrize(
    ("new_text", "is_same_cell"),
    [
        pytest.param(NEW_F, True, id="same function"),
        pytest.param(OLD_F.replace(":", ""), True, id="syntax error"),
        pytest.param(OLD_F.replace("f(", "F("), True, id="misspelled name"),
        pytest.param(OLD_F.replace("f(", "g("), False, id="another function of the course"),
        pytest.param("def helper(values):\n    pass", False, id="dissimilar function"),
        pytest.param(CHECK, False, id="no function"),
    ],
)
def test_cells_without_ids_are_matched_by_their_functions(new_text, is_same_cell, kernel):
    kernel.run_cell(None, OLD_F)
    kernel.run_cell(None, new_text)
    texts, _ = kernel.reconstruct_texts_and_notes()
    assert texts == ([new_text] if is_same_cell else [OLD_F, new_text])


def test_deleted_cell_is_dropped_if_another_defines_its_names(kernel):
    kernel.run_cell("a", OLD_F)
    kernel.run_cell("b", NEW_F, deleted_ids=["a"])
    assert kernel.reconstruct_texts_and_notes() == ([NEW_F], [])


def test_deleted_cell_with_the_only_definition_is_kept_with_a_note(kernel):
    kernel.run_cell("a", OLD_F)
    kernel.run_cell("b", CHECK, deleted_ids=["a"])
    texts, [note] = kernel.reconstruct_texts_and_notes()
    assert texts == [OLD_F, CHECK]
    assert "defines f was deleted or cut" in note


@pytest.mark.parametrize("text", ["import numpy as np", "%matplotlib inline\nRATE = 0.1"])
def test_deleted_cell_with_the_only_import_or_constant_is_kept(text, kernel):
    kernel.run_cell("a", text)
    kernel.run_cell("b", CHECK, deleted_ids=["a"])
    assert kernel.reconstruct_texts_and_notes() == ([text, CHECK], [])


def test_emptied_cell_is_dropped(kernel):
    kernel.run_cell("a", OLD_F)
    kernel.run_cell("a", "")
    assert kernel.reconstruct_texts_and_notes() == ([], [])
