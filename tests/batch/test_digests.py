"""The digests that identify a submission."""

from msgspec.structs import replace

from grader.batch.digests import compute_submission_digests
from grader.models.submission import SourceFile, Submission

NOTEBOOK = SourceFile("hw.ipynb", ["J = 1"], is_notebook=True)
DIGESTS = compute_submission_digests(Submission([NOTEBOOK]))


def test_digest_is_the_one_that_earlier_runs_stored():
    assert DIGESTS.code == "afb01139715abf563bcbe0a672b70d4c"


def test_read_errors_do_not_change_the_version():
    digests = compute_submission_digests(Submission([NOTEBOOK], read_errors=["a message"]))
    assert digests.version == DIGESTS.version


def test_other_code_changes_the_code_digest():
    digests = compute_submission_digests(Submission([replace(NOTEBOOK, cells=["J = 2"])]))
    assert digests.code != DIGESTS.code


def test_execution_counts_change_only_the_version():
    digests = compute_submission_digests(Submission([replace(NOTEBOOK, execution_counts=[3])]))
    assert digests.code == DIGESTS.code
    assert digests.version != DIGESTS.version
