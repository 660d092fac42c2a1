"""Gradescope's export of submissions, with its YAML index."""

import pytest

from grader.errors import UserError
from tests.batch.lms.helpers import (
    for_each_layout,
    get_file_names,
    read_files,
)

INDEX_NAME = "submission_metadata.yml"


@for_each_layout
def test_each_submitter_is_a_learner_with_an_id_as_text(layout, tmp_path):
    index = (
        "submission_1:\n  :submitters:\n  - :name: A\n    :sid: 0123\n"
        "  - :name: B\n    :email: b@example.org\n...\nsubmission_2:\n  :score: 0\n"
    )
    files = {INDEX_NAME: index, "submission_1/a.py": "", "submission_2/b.py": ""}
    download = read_files(tmp_path, files, layout)
    assert list(get_file_names(download)) == ["0123", "b@example.org", "submission_2"]


@for_each_layout
def test_submission_without_a_directory_is_a_learner(layout, tmp_path):
    files = {INDEX_NAME: "submission_2:\n  :score: 0\n", "submission_1/a.py": ""}
    download = read_files(tmp_path, files, layout)
    assert get_file_names(download) == {"submission_1": ["a.py"], "submission_2": []}


def test_yaml_alias_is_resolved(tmp_path):
    index = (
        "submission_1:\n  :history:\n  - :time: &1 2026-03-03 21:26:07.123 Z\n  :created_at: *1\n"
    )
    (learner,) = read_files(tmp_path, {INDEX_NAME: index}).learners
    assert learner.submitted_at == "2026-03-03 21:26:07 Z"


@pytest.mark.parametrize(
    ("index", "message"), [("a: [", "is damaged"), ("[" * 102 + "]" * 102, "too deeply nested")]
)
def test_unreadable_index_is_an_error(index, message, tmp_path):
    with pytest.raises(UserError, match=message):
        read_files(tmp_path, {INDEX_NAME: index})
