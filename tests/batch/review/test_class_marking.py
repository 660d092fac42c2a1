"""Three assistants mark two questions for 250 learners, from the download to the feedback."""

from pathlib import Path

from tests.batch.helpers import (
    ADD_OPTIONS,
    GRADE_CLASS,
    read_feedback_archive,
    read_records,
    read_upload_rows,
    requires_confinement,
)
from tests.batch.review.helpers import build_class_files
from tests.helpers import write_files
from tests.synthetic_class import build_gradebook_csv, build_student

pytestmark = requires_confinement

CLASS_SIZE = 250
GRADEBOOK_OPTIONS = ["--gradebook", "export.csv"]
KEY_BY_PHRASE = {"No answer was found": "0", "uphill": "2", "I think": "3", "After": "2"}


def mark_next_answer(assistant):
    """Give the current answer its item. Return False if none is left."""
    view_text = assistant.get_text(".columns > div")
    if "All done" in view_text:
        return False
    assistant.press_keys(
        next((key for phrase, key in KEY_BY_PHRASE.items() if phrase in view_text), "1")
    )
    return True


def mark_in_turns(assistants, question_name):
    for assistant in assistants:
        assistant.open_tab(question_name)
    while [assistant for assistant in assistants if mark_next_answer(assistant)]:
        pass


def compute_expected_points(index, sign_deduction):
    why_points = [4, 4 - sign_deduction, 2.5][index % 3] if index % 10 else 0
    return {"why": why_points, "stop": 2 if index % 2 else 1}


def read_manual_points():
    return [record["adjusted"] for record in read_records().values()]


def test_class_is_marked_revised_extended_and_returned(
    question_assignment, run_cli, start_assistant
):
    students = [build_student(index, "") for index in range(CLASS_SIZE + 1)]
    write_files(Path("class"), build_class_files(range(CLASS_SIZE)))
    Path("export.csv").write_text(build_gradebook_csv("Moodle", students), "utf-8")
    run_cli(*GRADE_CLASS, *GRADEBOOK_OPTIONS)
    assert "Mark 250 answers to why." in Path("out/report.html").read_text("utf-8")

    # The instructor writes the rubric, and sends a copy of the page.
    instructor = start_assistant("Instructor")
    instructor.press_keys("n")
    instructor.save_item(text="The sign is wrong.", points=3)
    instructor.press_keys("n")
    instructor.save_item(text="Say why it overshoots.", kind="award", points=2.5)
    instructor.open_tab("stop")
    instructor.press_keys("n")
    instructor.save_item(text="A cap is only a safeguard.", points=1)
    copy_path = instructor.download_file("Save a copy", Path("sent"))

    assistants = [start_assistant(name, copy_path) for name in ("Kim", "Léa", "Noor")]
    for number, assistant in enumerate(assistants, start=1):
        assistant.take_share(number, share_count=3)
    mark_in_turns(assistants, "why")
    for assistant in assistants:
        assistant.export_marks()
        assistant.page.reload()
    mark_in_turns(assistants, "stop")
    for assistant in assistants:
        assistant.export_marks()
    # One for each different answer: 225 and the empty one, and then 125 and the common one.
    assert sum(assistant.keystroke_count for assistant in assistants) == 226 + 126
    run_cli(*GRADE_CLASS, *GRADEBOOK_OPTIONS)
    assert read_manual_points() == [
        compute_expected_points(index, sign_deduction=3) for index in range(CLASS_SIZE)
    ]

    instructor.open_page()
    instructor.open_tab("why")
    assert instructor.get_text("#remaining") == "All done"
    instructor.click_button("Edit: The sign is wrong.")
    instructor.save_item(text="The step must be subtracted.", points=1.5)
    instructor.export_marks()

    # Learner 250 is late, and learner 2 changes one answer.
    write_files(Path("late"), build_class_files([2, CLASS_SIZE], lambda text: f"{text} Uphill?"))
    output = run_cli("grade", "late", *ADD_OPTIONS, *GRADEBOOK_OPTIONS)
    assert "Resubmitted after it was marked" in output
    records = read_records()
    assert records["4002"]["outdated"] == ["why"]
    assert records["4002"]["unmarked"] == ["why"]
    assert len(read_upload_rows()) == CLASS_SIZE - 1

    for assistant in assistants:
        assistant.open_page()
    mark_in_turns(assistants, "why")
    mark_in_turns(assistants, "stop")
    for assistant in assistants:
        assistant.export_marks()
    run_cli(*GRADE_CLASS, *GRADEBOOK_OPTIONS)
    assert read_manual_points() == [
        *(compute_expected_points(index, sign_deduction=1.5) for index in range(CLASS_SIZE)),
        {"why": 4, "stop": 1},
    ]
    assert len(read_upload_rows()) == CLASS_SIZE + 1
    pages = read_feedback_archive()
    assert len(pages) == CLASS_SIZE + 1
    page = next(content.decode() for path, content in pages.items() if "_4001_" in path)
    assert "It moves uphill" in page
    assert "The step must be subtracted." in page
    assert "Léa" not in page
