import pytest
from click.testing import CliRunner
from hypothesis import settings
from msgspec.structs import replace

from grader.answer_key.cache import load_public_key
from grader.cli import main
from grader.grading.pipeline import SubmissionGrader
from grader.learner.workspace_setup import create_workspace
from grader.models.answer_key import Limits
from grader.sandbox.sandbox import Sandbox
from tests.helpers import CORE_FUNCTION_NAMES, ROOT, build_submission, extract_release_archive

settings.register_profile("seeded", derandomize=True, database=None, deadline=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def answer_key():
    return load_public_key(ROOT)


@pytest.fixture(scope="session")
def core_key(answer_key):
    """The key of the core exercises, with a short timeout so that endless loops fail quickly."""
    functions = [
        function for function in answer_key.functions if function.name in CORE_FUNCTION_NAMES
    ]
    return replace(answer_key, functions=functions, final_checks=[], limits=Limits(cpu_seconds=0.6))


@pytest.fixture(scope="session")
def sandbox():
    with Sandbox(Limits()) as sandbox:
        yield sandbox


@pytest.fixture(scope="session")
def grade_submission(core_key, sandbox):
    """A function that returns the SubmissionResult of a Submission, or of a script's text."""

    def grade_submission(submission, key=core_key):
        if isinstance(submission, str):
            submission = build_submission(hw=submission)
        return SubmissionGrader(key, submission, sandbox).grade_submission()

    return grade_submission


@pytest.fixture
def workspace(tmp_path, monkeypatch):
    """A new workspace, as the working directory. Its path has a space and non-ASCII letters."""
    directory = tmp_path / "我的 work"
    create_workspace(directory)
    monkeypatch.chdir(directory)
    return directory


@pytest.fixture
def run_cli():
    """A function that runs `grader ARGS`, asserts its exit `status`, and returns its output."""

    def run_cli(*args, status=0, **options):
        result = CliRunner().invoke(main, list(map(str, args)), catch_exceptions=False, **options)
        assert result.exit_code == status, result.output
        return result.output

    return run_cli


@pytest.fixture
def release_0_1_0_directory(tmp_path, monkeypatch):
    """The files that release 0.1.0 stored, as the working directory."""
    extract_release_archive("0.1.0", tmp_path)
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def release_0_2_0_directory(tmp_path, monkeypatch):
    """The course and output directory that release 0.2.0 stored, as the working directory."""
    extract_release_archive("0.2.0", tmp_path)
    monkeypatch.chdir(tmp_path / "course")
    return tmp_path / "course"
