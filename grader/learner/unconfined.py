"""Loads a learner's code into this process, where nothing confines it."""

import linecache
import os
import pdb
from pathlib import Path

from grader.data_files import DataFiles, change_to_data_directory
from grader.learner.workspace import Workspace
from grader.models.submission import SourceFile
from grader.sandbox.protocol import LoadRequest
from grader.sandbox.worker.environment import UnconfinedEnvironment
from grader.sandbox.worker.execution import Execution
from grader.sandbox.worker.loaded_submission import LoadedSubmission


def load_unconfined(
    workspace: Workspace, load_request: LoadRequest, data_files: DataFiles
) -> LoadedSubmission[UnconfinedEnvironment]:
    """Load the submission as a worker does, but with the real builtins, matplotlib and pdb.

    This changes the working directory to the submission's, or to a copy of any `data_files`.
    """
    path = workspace.submission_path
    os.chdir(path if path.is_dir() else path.parent)  # The sources' paths are relative to this.
    if data_files:
        change_to_data_directory(data_files)
    _add_to_linecache(load_request.sources)
    execution = Execution(load_request, lambda span: None, UnconfinedEnvironment(pdb))
    return LoadedSubmission(execution)


def _add_to_linecache(sources: list[SourceFile]) -> None:
    """Let pdb list `sources`, whose code may be in a notebook or a zip."""
    for source in sources:
        for cell_index, text in enumerate(source.cells):
            filename = source.get_compile_filename(cell_index)
            lines = text.splitlines(keepends=True)
            for cache_key in (filename, str(Path(filename).absolute())):
                # With None as the modification time, linecache never evicts the entry.
                linecache.cache[cache_key] = (len(text), None, lines, cache_key)
