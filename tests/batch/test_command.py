"""`grader grade`, from the command line to the files."""

import json
import signal
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import psutil
import pytest
from msgspec.structs import replace

from grader.answer_key.serialization import read_key
from grader.batch import submission_spool, worker_pool
from grader.sandbox.launcher import create_launcher
from grader.sandbox.process_backend import ProcessBackend
from grader.sandbox.sandbox import Sandbox
from grader.submission.loader import load_submission
from tests.batch.helpers import (
    CORRECT_CORE,
    CORRECT_EX01,
    GRADE_CLASS,
    OUTPUT_DIRECTORY,
    read_csv_export,
    read_records,
    read_scores,
    requires_confinement,
)
from tests.helpers import (
    CORE_FUNCTION_NAMES,
    HALF_SLOPE,
    ROOT,
    run_module,
    write_files,
    write_zip,
)
from tests.synthetic_class import build_download, build_gradebook_csv, generate_students

pytestmark = requires_confinement


def test_sample_class_gets_a_secret_seed_and_results_that_do_not_depend_on_jobs(tmp_path):
    def grade_sample_class(output_directory, *options):
        sample_class = ROOT / "tests" / "sample_class"
        process = run_module("grader", "grade", sample_class, "--out", output_directory, *options)
        assert process.returncode == 0, process.stderr
        return (output_directory / "results.json").read_bytes()

    first_results = grade_sample_class(tmp_path / "first", "--jobs", 1)
    seed = json.loads(first_results)["seed"]
    assert seed > 2**20
    assert read_key(tmp_path / "first" / "answer.key").seed == seed
    assert grade_sample_class(tmp_path / "second", "--jobs", 3, "--seed", seed) == first_results
    records = read_records(tmp_path / "first")
    assert records["bao"]["functions"]["dJ"]["mistake"] == "missing-factor-two"
    assert records["efua"]["score"] == 0
    assert "cut off" in records["efua"]["notes"][0]


def test_platform_download_gives_grades_and_a_scaled_upload(core_class, run_cli):
    students = list(generate_students(6, CORE_FUNCTION_NAMES))
    write_zip(core_class / "canvas.zip", build_download("Canvas", students[:5]))
    write_files(core_class, {"export.csv": build_gradebook_csv("Canvas", students)})
    output = run_cli("grade", "canvas.zip", "--out", "out", "--gradebook", "export.csv")
    assert "4005 (Okafor, Farid) submitted nothing" in output
    grade_rows = read_csv_export("grades.csv")
    assert [row["score"] == "64" for row in grade_rows] == [True, False, True, False, True]
    assert [row["late"] for row in grade_rows] == ["", "", "", "late", ""]
    scaled_scores = [round(float(row["score"]) / 64 * 20, 2) for row in grade_rows]
    assert [float(row["Lab 3 (60218)"]) for row in read_csv_export("upload.csv")] == scaled_scores


def test_only_option_shows_one_grade_and_changes_none(core_class, run_cli):
    run_cli(*GRADE_CLASS)
    results_path = OUTPUT_DIRECTORY / "results.json"
    previous_results = results_path.read_bytes()
    output = run_cli(*GRADE_CLASS, "--only", "007")
    assert "FAIL  is the derivative of J" in output
    assert "dJ(theta=0.0)" in output
    assert "Score: 62/64" in output
    assert results_path.read_bytes() == previous_results
    assert "Did you mean ana?" in run_cli(*GRADE_CLASS, "--only", "anna", status=2)


def test_learner_ids_and_error_messages_are_escaped_in_every_output(core_class, run_cli):
    learner_ids = ["=cmd|calc", "<b>\x1b[31mx", "Ana", "con", "é" * 120]
    code = "def J(t):\n    raise OSError('<img src=x>')"
    write_files(core_class, {f"class/{learner_id}.py": code for learner_id in learner_ids})
    write_files(core_class, {"class/\x1b[2J/notes.pdf": ""})
    output = run_cli(*GRADE_CLASS, color=True)
    assert "\x1b" not in output.replace("\x1b[0m", "").replace("\x1b[33m", "")
    assert "\x1b" not in (OUTPUT_DIRECTORY / "results.json").read_text()
    assert "'=cmd|calc" in [row["id"] for row in read_csv_export("grades.csv")]
    page_paths = list(OUTPUT_DIRECTORY.rglob("*.html"))
    assert len({path.name.lower() for path in page_paths}) == 10
    for path in page_paths:
        assert "<b>\\x1b" not in path.read_text()
        assert "<img src=x" not in path.read_text()


def test_read_error_gives_no_score_and_is_retried(core_class, run_cli, monkeypatch):
    load_files = submission_spool.load_code_and_list_files

    def fail_on_one_file(files):
        if files[0].name == "hw.py":
            raise OSError(5, "Input/output error", "hw.py")
        return load_files(files)

    with monkeypatch.context() as patch:
        patch.setattr(submission_spool, "load_code_and_list_files", fail_on_one_file)
        assert "not in a submission" in run_cli(*GRADE_CLASS, status=3)
    assert read_scores() == {"007": None, "ana": 64}
    assert "007: no grade to 62" in run_cli(*GRADE_CLASS)


def test_summary_lists_the_learners_who_need_review(ex01_class, run_cli):
    files = {
        "grader.toml": 'exercises = "core"',
        "class/ana.py": f"{CORRECT_EX01}\n{HALF_SLOPE}",
        "class/bao.py": "def J(theta)\n    return 1",
        "class/cy.py": "\n".join(
            f"def {name}(*a):\n    return np.sum(a[0])" for name in ("add_bias", "predict", "mse")
        ),
        "class/dee.py": (ROOT / "solutions" / "ex01_loss.py").read_text(),
    }
    write_files(ex01_class, files)
    output = run_cli(*GRADE_CLASS)
    assert "ana: dJ is correct at ana.py:" in output
    assert "bao: J has a syntax error" in output
    assert "cy: One missing import" in output
    assert "dee: dee.py is a copy of the solution file" in output


def test_missing_code_is_not_noted_if_there_are_only_questions(
    core_key, grade_submission, tmp_path
):
    submission = load_submission(write_files(tmp_path, {"answers.md": "Because."}))
    assert grade_submission(submission).notes == submission.read_errors
    assert grade_submission(submission, replace(core_key, functions=[])).notes == []


def test_unconfined_grading_is_refused_unless_trusted(core_class, run_cli, monkeypatch):
    def create_unconfined_sandbox(limits):
        return Sandbox(limits, ProcessBackend(limits, create_launcher(400, should_confine=False)))

    monkeypatch.setattr(worker_pool, "Sandbox", create_unconfined_sandbox)
    output = run_cli(*GRADE_CLASS, status=2)
    assert "it can read a file, write a file" in output
    assert "--trusted" in output
    run_cli(*GRADE_CLASS, "--trusted")
    assert read_scores() == {"007": 62, "ana": 64}


def test_directory_with_other_files_is_not_overwritten(core_class, run_cli):
    write_files(core_class, {"other/report.html": "mine"})
    assert "use a new --out" in run_cli("grade", "class", "--out", "other", status=2)
    assert "among the submissions" in run_cli("grade", "class", "--out", "class", status=2)


def test_output_directory_may_be_beside_the_submissions_but_not_in_one(ex01_class, run_cli):
    write_files(ex01_class, {"class/dee/hw.py": CORRECT_EX01})
    assert "among the submissions" in run_cli("grade", "class", "--out", "class/dee", status=2)
    for output_directory in ("class/results/first", "class/results/second"):
        assert "Submissions: 4." in run_cli("grade", "class", "--out", output_directory)


def restore_sigint_handler():
    signal.signal(signal.SIGINT, signal.SIG_DFL)


def wait_until_descendants_are_stable(process):
    """Return the descendants of `process` once they are unchanged for a second, and all asleep."""
    deadline = time.monotonic() + 60
    while time.monotonic() < deadline:
        descendants = process.children(recursive=True)
        time.sleep(1)
        with suppress(psutil.NoSuchProcess):
            statuses = {member.status() for member in [process, *descendants]}
            if process.children(recursive=True) == descendants and statuses == {"sleeping"}:
                return descendants
    pytest.fail("The grader did not become idle.")


@pytest.mark.parametrize("job_count", [1, 2])
@pytest.mark.parametrize("signal_name", ["SIGINT", "SIGKILL"])
def test_interrupted_run_leaves_no_process_and_resumes(signal_name, job_count, core_class, run_cli):
    # The last learner's process is the only one that lives for a second.
    write_files(core_class, {"class/zed.py": "import time\ndef J(theta):\n    time.sleep(1000)"})
    command = [sys.executable, "-m", "grader", *GRADE_CLASS, "--jobs", str(job_count)]
    with psutil.Popen(
        command, stderr=subprocess.DEVNULL, preexec_fn=restore_sigint_handler
    ) as process:
        descendants = wait_until_descendants_are_stable(process)
        assert "Another run" in run_cli(*GRADE_CLASS, status=2)
        process.send_signal(getattr(signal, signal_name))
    _, survivors = psutil.wait_procs(descendants, timeout=3)
    assert [survivor for survivor in survivors if survivor.status() != "zombie"] == []
    assert not (OUTPUT_DIRECTORY / "results.json").exists()
    write_files(core_class, {"class/zed.py": CORRECT_CORE})
    assert "Unchanged: 2" in run_cli(*GRADE_CLASS)


def test_workers_import_no_submission_from_the_working_directory(core_class):
    marker_path = core_class / "imported"
    module_names = ["multiprocessing", "signal", "pickle", "threading"]
    code = f"open({str(marker_path)!r}, 'w')"
    write_files(core_class / "class", {f"{name}.py": code for name in module_names})
    command = [Path(sys.executable).with_name("grader"), "grade", ".", "--out", "../out"]
    subprocess.run(command, cwd=core_class / "class", check=True, capture_output=True)
    assert not marker_path.exists()
