"""Reconstructs the notebook that would be handed in, from inside its kernel.

A kernel is told only about the cells that run, and about some deletions. It is told nothing about a
cell that is emptied, pasted or restored. So the saved file is the base, if the front end names it,
and the executions and removals since that save are applied to it.
"""

import difflib
import re
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from grader.analysis.def_use import scan_bound_names, scan_function_names, scan_imported_names
from grader.errors import UserError
from grader.learner.kernel_history import (
    CellRemoval,
    KernelHistory,
    current_history,
    get_notebook_path,
    get_shell,
    record_current_request,
)
from grader.models.submission import SourceFile, Submission
from grader.submission.files import get_disk_file
from grader.submission.limits import CodeSizeError
from grader.submission.loader import load_submission
from grader.submission.notebooks import Cell, build_source, read_cells
from grader.submission.writefile import extract_written_modules

_IMPORTED_MODULE_PATTERN = re.compile(
    r"^\s*(?:from|import|%run)\s+(?:exercises\.)?(\w+)", re.MULTILINE
)
# Two cells without ids that are more similar than this are one cell, whose function was renamed.
_RENAME_SIMILARITY_THRESHOLD = 0.8


class KernelNotebook(NamedTuple):
    """A reconstructed notebook."""

    cells: list[Cell]
    notes: list[str]  # One for each way in which `cells` may differ from what the learner sees.


def build_kernel_submission(function_names: list[str]) -> Submission:
    """Return this kernel's notebook, with the modules that it writes or imports from its directory.

    `function_names` are those of the course's functions.
    """
    record_current_request()  # The cell that is running has not been recorded yet.
    cells, notes = reconstruct_notebook(
        saved_cells=_read_saved_cells(current_history),
        executed_cells=_list_executed_cells(current_history),
        history=current_history,
        function_names=function_names,
    )
    cell_names = {
        index: f"cell [{cell.execution_count or ' '}]" for index, cell in enumerate(cells)
    }
    notebook = replace(build_source("kernel", cells), cell_names=cell_names)
    written_modules = extract_written_modules([notebook])
    submission = Submission([notebook, *written_modules], notes, is_kernel=True)
    for path in _find_imported_files(notebook, written_modules):
        module = load_submission(path)
        submission.sources += [replace(source, is_library=True) for source in module.sources]
        submission.read_errors += module.read_errors
    return submission


def _list_executed_cells(history: KernelHistory) -> list[Cell]:
    inputs = get_shell().history_manager.input_hist_raw[1:]  # Index 0 is a placeholder.
    return [
        Cell("code", text, execution_count, history.get_execution(execution_count).cell_id)
        for execution_count, text in enumerate(inputs, 1)
    ]


def _read_saved_cells(history: KernelHistory) -> list[Cell]:
    """Return the saved notebook's cells, or none unless one of them has run in this kernel."""
    if history.last_save_stamp is None:
        return []
    path = get_notebook_path()
    try:
        cells = read_cells(path.name, get_disk_file(path).read_bytes())
    except (OSError, UserError, CodeSizeError):
        return []
    executed_ids = {execution.cell_id for execution in history.executions.values()}
    return cells if any(cell.id in executed_ids for cell in cells) else []


def _find_imported_files(notebook: SourceFile, written_modules: list[SourceFile]) -> list[Path]:
    """Return the scripts in the working directory that `notebook` imports and does not write."""
    module_names = _IMPORTED_MODULE_PATTERN.findall("\n".join(notebook.cells))
    written_paths = {module.path for module in written_modules}
    return [
        path
        for path in Path.cwd().glob("*.py")
        if path.stem in module_names and path.name not in written_paths
    ]


def reconstruct_notebook(
    *,
    saved_cells: list[Cell],
    executed_cells: list[Cell],
    history: KernelHistory,
    function_names: list[str],
) -> KernelNotebook:
    """Return `saved_cells` with the executions and removals since the last save applied.

    If there are no `saved_cells`, the whole of `history` is applied.
    """
    cells = list(saved_cells)
    for cell in executed_cells:
        if not saved_cells or history.is_unsaved(history.get_execution(cell.execution_count)):
            _replace_or_append_cell(cells, cell, function_names)
    removals = {
        cell_id: removal
        for cell_id, removal in history.removals.items()
        if not saved_cells or history.is_unsaved(removal)
    }
    cells, notes = _apply_removals(cells, removals)
    notes += _describe_unexecuted_cells(cells, executed_cells, function_names)
    return KernelNotebook(cells, notes)


def _replace_or_append_cell(cells: list[Cell], new_cell: Cell, function_names: list[str]) -> None:
    """Replace the last earlier version of `new_cell` in `cells`, or append it if there is none."""
    for index in reversed(range(len(cells))):
        if _is_same_cell(cells[index], new_cell, function_names):
            cells[index] = new_cell
            return
    cells.append(new_cell)


def _is_same_cell(old_cell: Cell, new_cell: Cell, function_names: list[str]) -> bool:
    """Return whether `new_cell` is a version of `old_cell`: by id, or else by what they define."""
    if old_cell.id and new_cell.id:
        return old_cell.id == new_cell.id
    if old_cell.cell_type != "code":
        return False
    old_names = set(scan_function_names(old_cell.text))
    new_names = set(scan_function_names(new_cell.text))
    if not old_names or not new_names:
        return old_cell.text.strip() == new_cell.text.strip()
    if old_names == new_names:
        return True
    if len(old_names) != len(new_names) or not (new_names - old_names).isdisjoint(function_names):
        return False
    # A function was renamed, perhaps by a typing mistake.
    matcher = difflib.SequenceMatcher(None, old_cell.text, new_cell.text, autojunk=False)
    return matcher.ratio() > _RENAME_SIMILARITY_THRESHOLD


def _apply_removals(cells: list[Cell], removals: dict[str, CellRemoval]) -> KernelNotebook:
    """Drop the removed cells, but keep, with a note, each one that may have been put back.

    A cell that was cut and pasted, or deleted and restored, is reported as deleted too. So it is
    kept if it alone defines some name, or if the save that has it may have followed the deletion.
    """
    remaining_names = {
        name for cell in cells if cell.id not in removals for name in _find_bound_names(cell)
    }
    kept_cells = []
    notes = []
    for cell in cells:
        if removal := removals.get(cell.id or ""):
            bound_names = _find_bound_names(cell)
            is_saved_since = removal.previous_save_stamp != removal.save_stamp
            if removal.is_emptied or (bound_names <= remaining_names and not is_saved_since):
                continue
            if names := sorted(bound_names.intersection(scan_function_names(cell.text))):
                notes.append(
                    f"A cell that defines {', '.join(names)} was deleted or cut. It was graded "
                    "here, but the file that you submit may not have it. If you restore it, run "
                    "it. Then save the notebook, and check again."
                )
        kept_cells.append(cell)
    return KernelNotebook(kept_cells, notes)


def _describe_unexecuted_cells(
    cells: list[Cell], executed_cells: list[Cell], function_names: list[str]
) -> list[str]:
    """Return a note if any of `function_names` is defined in a cell that has not run."""
    executed_texts = {cell.text.strip() for cell in executed_cells}
    unexecuted_cells = [cell for cell in cells if cell.text.strip() not in executed_texts]
    unexecuted_names = {name for cell in unexecuted_cells for name in _find_bound_names(cell)}
    if names := [name for name in function_names if name in unexecuted_names]:
        return [
            f"The saved cells that define {', '.join(names)} have not been run in this kernel. "
            "Their saved versions were graded. To use them in other cells, run them."
        ]
    return []


def _find_bound_names(cell: Cell) -> set[str]:
    """Return the names that a code cell binds. A stub binds none.

    The text is scanned and not parsed, because a cell may have magics and syntax errors.
    """
    if cell.cell_type != "code" or "raise NotImplementedError" in cell.text:
        return set()
    return {*scan_bound_names(cell.text), *scan_imported_names(cell.text)}
