"""Finding and creating a workspace."""

import pytest

from grader.errors import UserError
from grader.learner.workspace import Workspace, find_workspace
from tests.helpers import write_files


def test_root_is_the_nearest_ancestor_with_exercises(tmp_path):
    write_files(tmp_path, {"exercises/a.py": "", "inner/exercises/notes/b.py": ""})
    root = tmp_path / "inner"
    workspace = find_workspace(start_directory=root / "exercises" / "notes")
    assert workspace == Workspace(root, root / "exercises")


def test_submission_path_replaces_the_exercises_directory(tmp_path):
    write_files(tmp_path, {"exercises/a.py": "", "other/hw.py": ""})
    submission_path = tmp_path / "other" / "hw.py"
    workspace = find_workspace(submission_path, start_directory=tmp_path / "other")
    assert workspace == Workspace(tmp_path, submission_path)


def test_submission_path_needs_no_workspace(tmp_path):
    submission_path = write_files(tmp_path, {"hw.py": ""}) / "hw.py"
    workspace = find_workspace(submission_path, start_directory=tmp_path)
    assert workspace == Workspace(tmp_path, submission_path)


def test_missing_workspace_is_reported(tmp_path):
    with pytest.raises(UserError, match="grader init DIR"):
        find_workspace(start_directory=tmp_path)


def test_missing_submission_is_reported(tmp_path):
    with pytest.raises(UserError, match="hw.py does not exist"):
        find_workspace(tmp_path / "hw.py", start_directory=tmp_path)


def test_init_and_notebook_overwrite_no_file(workspace, run_cli):
    run_cli("notebook")
    edited_files = {"exercises/ex01_loss.py": "edited", "exercises/workbook.ipynb": "edited"}
    write_files(workspace, edited_files)
    run_cli("init", workspace)
    assert "already exists" in run_cli("notebook", status=2)
    assert {name: (workspace / name).read_text() for name in edited_files} == edited_files


def test_init_copies_the_figures_and_the_glossary(workspace):
    assert (workspace / "exercises" / "glossary.md").exists()
    assert (workspace / "exercises" / "figures" / "loss-curve.png").exists()
