"""Records what a notebook's front end tells the kernel: which cells ran, and which were removed.

`import grader` in a kernel imports this module and starts the recording, so it must stay light.
"""

import os
import sys
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple


class SaveStamp(NamedTuple):
    """Identifies one save of the notebook's file. None stands for a file that is not known."""

    modified_ns: int
    size_bytes: int


class CellExecution(NamedTuple):
    """A cell ran while the file had `save_stamp`."""

    cell_id: str | None  # Not every front end sends it.
    save_stamp: SaveStamp | None


class CellRemoval(NamedTuple):
    """A cell was deleted or emptied between two requests, at which the file had these stamps."""

    previous_save_stamp: SaveStamp | None
    save_stamp: SaveStamp | None
    is_emptied: bool = False


@dataclass
class KernelHistory:
    """The executions and removals of cells since `grader` was imported."""

    first_save_stamp: SaveStamp | None  # When `grader` was imported.
    last_save_stamp: SaveStamp | None  # At the latest request.
    executions: dict[int, CellExecution] = field(default_factory=dict)  # By execution count.
    removals: dict[str, CellRemoval] = field(default_factory=dict)  # By cell id.
    last_request_id: str | None = None

    def record_request(
        self, request: dict[str, Any], execution_count: int, save_stamp: SaveStamp | None
    ) -> None:
        """Record the Jupyter message `request`, at which the file has `save_stamp`."""
        metadata = request.get("metadata", {})
        # A request that runs a command is recorded twice: by the command, and when it ends.
        if request.get("msg_id") != self.last_request_id:
            self.last_request_id = request.get("msg_id")
            for deleted_id in metadata.get("deletedCells", []):
                self.removals[deleted_id] = CellRemoval(self.last_save_stamp, save_stamp)
        self.last_save_stamp = save_stamp
        cell_id = metadata.get("cellId") or metadata.get("colab", {}).get("cell_id")
        if cell_id is None:
            return
        if request.get("content", {}).get("code", "").strip():
            self.removals.pop(cell_id, None)
            self.executions[execution_count] = CellExecution(cell_id, save_stamp)
        else:
            self.removals[cell_id] = CellRemoval(save_stamp, save_stamp, is_emptied=True)

    def get_execution(self, execution_count: int) -> CellExecution:
        """Return the recorded execution, or else one with no id from before the recording."""
        return self.executions.get(execution_count, CellExecution(None, self.first_save_stamp))

    def is_unsaved(self, event: CellExecution | CellRemoval) -> bool:
        """Return whether the file has not been saved since `event`."""
        return event.save_stamp == self.last_save_stamp


def get_shell() -> Any:
    """Return the running IPython shell, or None. This never imports IPython."""
    return sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None


def get_notebook_path() -> Path:
    """Return the path that Jupyter Server gave for this kernel's notebook. It may not exist."""
    return Path(os.environ.get("JPY_SESSION_NAME", ""))


def start_recording() -> None:
    if shell := get_shell():
        shell.events.register("post_run_cell", record_current_request)


def record_current_request(*event_arguments: object) -> None:
    """Add the request that the kernel is handling to `current_history`."""
    shell = get_shell()
    request = getattr(shell, "parent_header", None) or {}
    execution_count = len(shell.history_manager.input_hist_raw) - 1
    current_history.record_request(request, execution_count, _read_save_stamp())


def _read_save_stamp() -> SaveStamp | None:
    path = get_notebook_path()
    if path.suffix != ".ipynb":
        return None
    try:
        stat = path.stat()
    except OSError:
        return None
    return SaveStamp(stat.st_mtime_ns, stat.st_size)


_initial_save_stamp = _read_save_stamp()
current_history = KernelHistory(_initial_save_stamp, _initial_save_stamp)
