"""`grader grade --add`: late work joins the record, and no later run undoes it."""

from pathlib import Path

import pytest

from grader.answer_key.serialization import write_key
from tests.batch.helpers import (
    ADD_OPTIONS,
    CORRECT_EX01,
    EX01_SETTINGS,
    GRADE_CLASS,
    HALF_SLOPE_EX01,
    OUTPUT_DIRECTORY,
    read_output_files,
    read_records,
    read_scores,
    requires_confinement,
)
from tests.helpers import (
    build_executed_notebook_json,
    write_files,
    write_zip,
)

pytestmark = requires_confinement


def test_late_work_is_added_and_survives_a_regrade(ex01_class, run_cli):
    run_cli(*GRADE_CLASS)
    write_files(ex01_class, {"late/dee.py": CORRECT_EX01, "late/bao.py": CORRECT_EX01})
    assert "lacks 2 of the 3" in run_cli("grade", "late", "--out", "out", status=2)
    run_cli("grade", "late", *ADD_OPTIONS)
    assert read_scores() == {"ana": 8, "bao": 8, "cy": 6, "dee": 8}

    write_files(ex01_class, {"grader.toml": f"{EX01_SETTINGS}\n[points]\nJ = 6"})
    assert "8 of 8 to 10 of 10 (changed settings)" in run_cli(*GRADE_CLASS)
    assert read_scores() == {"ana": 10, "bao": 10, "cy": 8, "dee": 10}
    assert (OUTPUT_DIRECTORY / "code" / "bao" / "bao.py").read_text() == CORRECT_EX01
    assert "Score: 10/10" in run_cli(*GRADE_CLASS, "--only", "bao")
    assert "Score: 10/10" in run_cli(*GRADE_CLASS, "--only", "dee")


@pytest.mark.parametrize("path", ["class/ana.py", "late"])
def test_adding_the_superseded_file_again_restores_it(path, ex01_class, run_cli):
    run_cli(*GRADE_CLASS)
    write_files(
        ex01_class, {"late/ana.py": "print('another homework')", "late/dee.py": CORRECT_EX01}
    )
    run_cli("grade", "late", *ADD_OPTIONS)
    assert read_scores()["ana"] == 0
    write_files(ex01_class, {"late/ana.py": CORRECT_EX01})
    run_cli("grade", path, *ADD_OPTIONS)
    assert read_scores()["ana"] == 8
    run_cli(*GRADE_CLASS)
    assert read_scores()["ana"] == 8


def test_adding_the_whole_download_again_keeps_late_work(ex01_class, run_cli):
    run_cli(*GRADE_CLASS)
    write_files(ex01_class, {"late/bao.py": CORRECT_EX01, "class/dee.py": CORRECT_EX01})
    run_cli("grade", "late", *ADD_OPTIONS)
    run_cli("grade", "class", *ADD_OPTIONS)
    assert read_scores() == {"ana": 8, "bao": 8, "cy": 6, "dee": 8}


def test_adding_a_growing_directory_again_keeps_newer_work(ex01_class, run_cli):
    run_cli(*GRADE_CLASS)
    files = {"late/bao.py": f"{HALF_SLOPE_EX01}# Second version", "email/bao.py": CORRECT_EX01}
    write_files(ex01_class, files)
    run_cli("grade", "late", *ADD_OPTIONS)
    run_cli("grade", "email/bao.py", *ADD_OPTIONS)
    write_files(ex01_class, {"late/dee.py": CORRECT_EX01})
    run_cli("grade", "late", *ADD_OPTIONS)
    assert read_scores()["bao"] == 8


def test_added_notebook_that_differs_only_in_run_order_survives_a_regrade(ex01_class, run_cli):
    cells = [CORRECT_EX01, HALF_SLOPE_EX01]
    write_files(ex01_class, {"class/dee.ipynb": build_executed_notebook_json(cells, [1, 2])})
    run_cli(*GRADE_CLASS)
    write_files(ex01_class, {"late/dee.ipynb": build_executed_notebook_json(cells, [3, 2])})
    run_cli("grade", "late", *ADD_OPTIONS)
    run_cli(*GRADE_CLASS)
    assert read_scores()["dee"] == 8


@pytest.mark.parametrize("file_name", ["ex01_loss.py", "hw.py", "exercises/ex01_loss.py"])
@pytest.mark.parametrize("is_zipped", [False, True])
def test_adding_one_learners_directory_updates_that_learner(
    file_name, is_zipped, ex01_class, run_cli
):
    run_cli(*GRADE_CLASS)
    files = {file_name: CORRECT_EX01, "notes.py": ""}
    path = write_zip(Path("bao.zip"), files) if is_zipped else write_files(Path("bao"), files)
    run_cli("grade", path, *ADD_OPTIONS)
    assert read_scores() == {"ana": 8, "bao": 8, "cy": 6}


@pytest.mark.parametrize(
    "path", ["email", "email/ex01_loss.py", "other", "other/hw.py", "eve", "bao_late"]
)
def test_adding_work_without_a_learner_id_is_refused(path, ex01_class, run_cli):
    file_names = [
        "class/dee/hw.py",
        "email/ex01_loss.py",
        "other/hw.py",
        "eve/solution.py",
        "bao_late/descent.py",
    ]
    write_files(ex01_class, dict.fromkeys(file_names, CORRECT_EX01))
    run_cli(*GRADE_CLASS)
    previous_files = read_output_files()
    assert "Rename it to the learner's id" in run_cli("grade", path, *ADD_OPTIONS, status=2)
    assert read_output_files() == previous_files


def test_results_of_release_0_1_0_survive_repeated_late_work(
    release_0_1_0_directory, answer_key, run_cli
):
    output_directory = Path("graded")
    write_key(output_directory / "answer.key", answer_key)  # This saves rebuilding it.
    stored_records = read_records(output_directory)
    for learner_id in ("dee", "eve"):
        write_files(release_0_1_0_directory, {f"late/{learner_id}.py": CORRECT_EX01})
        run_cli("grade", "late", "--out", output_directory, "--add")
    records = read_records(output_directory)
    assert list(records) == ["ana", "bao", "cy", "dee", "eve"]
    for learner_id, stored_record in stored_records.items():
        for field in ("score", "graded_score", "comment"):
            assert records[learner_id][field] == stored_record[field]
    assert records["bao"]["functions"]["dJ"]["mistake"] == "missing-factor-two"
