"""`grader.prepare_data()`: lets a notebook's own kernel open the course's data files."""

from pathlib import Path
from typing import Any

from grader.data_files import DATA_DIRECTORY, DataFiles, write_data_files
from grader.learner.workbook import WORKBOOK_FILE_NAME
from grader.learner.workspace import find_workspace_root


def prepare_kernel_data(files: DataFiles, namespace: dict[str, Any]) -> None:
    """Write the missing `files` to data/, and define `__file__` beside it in `namespace`.

    No file is overwritten. One that differs from the course's copy gets a note.
    """
    working_directory = Path.cwd()
    namespace.setdefault("__file__", str(working_directory / WORKBOOK_FILE_NAME))
    directories = [Path("data")]
    # Anywhere else, a new exercises/ would be taken for the learner's workspace.
    if find_workspace_root(working_directory) in (None, working_directory):
        directories.append(Path(DATA_DIRECTORY))
    for directory in directories:
        write_data_files(files, directory)
        for name, content in files.items():
            if (directory / name).read_bytes() != content:
                print(
                    f"Note: {directory / name} differs from the course's copy, which the checks "
                    "use. To restore it, delete it and run this cell again."
                )
