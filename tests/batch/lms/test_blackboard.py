"""Blackboard's attempts, receipts and Grade Center export."""

from tests.batch.lms.helpers import (
    build_upload,
    for_each_layout,
    get_file_names,
    read_export,
    read_files,
    read_roster,
)


@for_each_layout
def test_latest_attempt_is_read_with_the_names_in_its_receipt(layout, tmp_path):
    first_attempt = "Lab_3_a_okafor_attempt_2026-03-02-21-26-07"
    last_attempt = "Lab_3_a_okafor_attempt_2026-03-03-21-26-07"
    # Its comment imitates the labels of a receipt.
    receipt = (
        "Name: Amara (Ami) Okafor (a_okafor)\r\nComments:\r\nFiles:\r\nName: Bo (okafor)\r\n"
        f"Files:\r\n\tOriginal filename: my hw.py\r\n\tFilename: {last_attempt}_my20hw.py\r\n"
    )
    files = {
        f"{last_attempt}.txt": receipt,
        f"{last_attempt}_my20hw.py": "",
        f"{first_attempt}_old.py": "",
        "Lab_3_b_kim_attempt_2026-03-01-01-01-01_hw.py": "",
    }
    download = read_files(tmp_path, files, layout)
    assert get_file_names(download) == {"a_okafor": ["receipt.txt", "my hw.py"], "b_kim": ["hw.py"]}
    amara = download.learners[0]
    assert amara.name == "Amara (Ami) Okafor"
    assert amara.attempt == "2 of 2"
    assert amara.submitted_at == "2026-03-03 21:26:07"
    assert "old.py" in amara.notes[0]


def test_upload_restores_leading_zeros_of_a_username(tmp_path):
    export = "Username,Lab [Total Pts: 20] |1\n7,\n"
    roster = read_roster(tmp_path, ["Lab_007_attempt_2026-03-03-21-26-07_hw.py"], export)
    assert build_upload(roster, 1).endswith('"007","20"\r\n')


def test_calculated_column_is_not_an_assignment(tmp_path):
    export = "Username,Overall Grade [Total Pts: up to 20 Score] |1,Lab [Total Pts: 20] |2\na,,\n"
    assert read_export(tmp_path, export).column == "Lab [Total Pts: 20] |2"


def test_upload_has_all_four_feedback_columns(tmp_path):
    export = (
        "Username,Lab [Total Pts: 20] |1,Grading Notes,Notes Format,Feedback to Learner,"
        "Feedback Format\nana,,Seen,,,HTML\n"
    )
    upload = build_upload(read_roster(tmp_path, ["ana.py"], export), 1)
    assert upload.endswith('"ana","20","Seen","SMART_TEXT","Good.","HTML"\r\n')


def test_username_without_a_receipt_follows_the_longest_title(tmp_path):
    attempt = "attempt_2026-03-03-21-26-07"
    files = {
        f"Lab_ana_{attempt}.txt": "Name: Ana (ana)\r\n",
        f"Lab_3_bo_{attempt}.txt": "Name: Bo (bo)\r\n",
        f"Lab_3_cy_{attempt}_hw.py": "",
    }
    assert get_file_names(read_files(tmp_path, files)).keys() == {"ana", "bo", "cy"}
