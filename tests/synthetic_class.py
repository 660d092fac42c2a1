"""Generates classes of students, and their download and gradebook export from each platform."""

import random
from typing import NamedTuple

from grader.batch.tables import format_csv
from tests.helpers import (
    FUNCTION_NAMES,
    SOLUTIONS,
    Answer,
    build_script,
    read_answers,
    read_labelled_answers,
)

FIRST = "Amara Bao Céline Dmitri Efua Farid Greta Hiro Inés Jomo Kavya Lars Mei Noor Oisín".split()
LAST = """Okafor Lindqvist Müller Tanaka Haddad O'Brien Nowak Silva Kapoor Dubois Chen Petrov
Mensah Rossi Yilmaz Nguyen Larsen Costa Banda Kim""".split()
PLATFORMS = ["Canvas", "Moodle", "Blackboard", "Brightspace", "Gradescope"]
# The labels of answers with an infinite loop, on which the plain pytest baseline would hang.
ENDLESS = {
    "counter-never-raised",
    "start-never-moves",
    "batch_gradient_descent-made-51",
    "minibatch_gradient_descent-made-45",
}
_FIRST_STUDENT_NUMBER = 4000


class Student(NamedTuple):
    """A member of a generated class."""

    number: int  # The platform's internal id.
    first: str
    last: str
    code: str  # The text of their one submitted file.

    @property
    def name(self):
        return f"{self.first} {self.last}"

    @property
    def login(self):
        return f"s_{self.number}"


def build_student(index, code):
    """Return a student whose name and number are unique to `index`."""
    first_name = FIRST[index % len(FIRST)]
    last_name = LAST[index // len(FIRST) % len(LAST)]
    if repeat_count := index // (len(FIRST) * len(LAST)):
        last_name += f" {repeat_count}"
    return Student(_FIRST_STUDENT_NUMBER + index, first_name, last_name, code)


def generate_students(
    size, names=FUNCTION_NAMES, mistakes=1, styles="beginners", seed=0, is_held_back=False
):
    """Yield `size` students with distinct answers to the functions in `names`.

    Every second student has `mistakes` wrong functions. `styles` is "beginners" for plain answers,
    "unusual" for ones written to be as unusual as possible, or anything else for the plain answers
    that have a single fault. If `is_held_back`, they are answers that nothing is tuned to.
    """
    generator = random.Random(seed)
    right_answers, wrong_answers = _read_answer_pools(styles, is_held_back)
    wrong_answers = [
        answer
        for answer in wrong_answers
        if answer.function in names and ENDLESS.isdisjoint([answer.label, str(answer)])
    ]
    for index in range(size):
        mistake_count = mistakes if index % 2 else 0
        source_by_function = {
            answer.function: answer.source
            for answer in generator.sample(wrong_answers, mistake_count)
        }
        for name in reversed(names):
            # A later answer that calls this one expects the solution's 1-D array or float.
            if any(f"{name}(" in source for source in source_by_function.values()):
                sources = [SOLUTIONS[name]]
            else:
                sources = [answer.source for answer in right_answers if answer.function == name]
            source_by_function.setdefault(name, generator.choice(sources))
        script = build_script(names, **source_by_function)
        yield build_student(index, f"import math  # {index}\n{script}")


def build_download(platform, students):
    """Return the text of each file in the download of `students` from `platform`, by path."""
    files = {}
    for student in students:
        files |= _build_student_files(platform, student)
    if platform == "Gradescope":
        files["export/submission_metadata.yml"] = "".join(map(_build_gradescope_metadata, students))
    return files


def build_gradebook_csv(platform, students):
    """Return an export in which the assignment is worth 20. A Gradescope class gets Canvas's."""
    if platform == "Moodle":
        header = "Identifier,Full name,Email address,Status,Grade,Maximum Grade"
        header += ",Grade can be changed,Last modified (grade),Feedback comments"
        ungraded_cells = ["", "Submitted", "", "20.00", "Yes", "-", ""]
        rows = [
            [f"Participant {student.number}", student.name, *ungraded_cells] for student in students
        ]
    elif platform == "Blackboard":
        header = "Last Name,First Name,Username,Total [Total Pts: up to 20 Score] |1"
        header += ",Lab 3 [Total Pts: 20 Score] |480213"
        rows = [
            [student.last, student.first, student.login, "", "Needs Grading"]
            for student in students
        ]
    elif platform == "Brightspace":
        header = "OrgDefinedId,Last Name,First Name,Lab 3 Points Grade <Numeric MaxPoints:20>"
        header += ",End-of-Line Indicator"
        rows = [
            [f"#00{student.number}", student.last, student.first, "", "#"] for student in students
        ]
    else:
        header = "Student,ID,SIS User ID,SIS Login ID,Section,Lab 3 (60218),Current Score"
        rows = [["    Points Possible", "", "", "", "", "20.00", "(read only)"]]
        for student in students:
            ids = [student.number, _get_registrar_id(student), student.login]
            rows.append([f"{student.last}, {student.first}", *ids, "A", "", "71.5"])
    return format_csv([header.split(","), *rows])


def _read_answer_pools(styles, is_held_back):
    """Return the right answers and the wrong answers that `styles` selects."""
    if styles == "unusual":
        return read_answers("right"), read_answers("wrong")
    set_names = ["held_back"] if is_held_back else ["blind", "varied"]
    answers = [answer for name in set_names for answer in read_labelled_answers(name)]
    right_answers = [
        Answer(answer.function, answer.label, answer.fixed_source) for answer in answers
    ]
    wrong_answers = [
        Answer(answer.function, answer.label, answer.source)
        for answer in answers
        if styles == "beginners" or answer.fault_count == "one"
    ]
    return right_answers, wrong_answers


def _build_student_files(platform, student):
    number = student.number
    if platform == "Canvas":
        name = "".join(filter(str.isalpha, student.last + student.first)).lower()
        late_marker = "_LATE" if number % 10 == 3 else ""
        return {f"{name}{late_marker}_{number}_99{number}_hw_1.py": student.code}
    if platform == "Moodle":
        return {f"{student.name}_{number}_assignsubmission_file/hw.py": student.code}
    if platform == "Brightspace":
        return {f"{number + 7}-551208 - {student.name} - Mar 3, 2026 115 PM/hw.py": student.code}
    if platform == "Gradescope":
        return {f"export/{_get_gradescope_directory(student)}/hw.py": student.code}
    prefix = f"Lab_3_{student.login}_attempt_2026-03-03-21-26-07"
    return {
        f"{prefix}.txt": f"Name: {student.name} ({student.login})\r\nAssignment: Lab_3\r\n",
        f"{prefix}_hw.py": student.code,
    }


def _build_gradescope_metadata(student):
    return (
        f"{_get_gradescope_directory(student)}:\n"
        "  :submitters:\n"
        f"  - :name: {student.name}\n"
        f"    :sid: {_get_registrar_id(student)}\n"
        f"    :email: {student.login}@example.org\n"
        "  :created_at: 2026-03-03 21:26:07.123456000 -08:00\n"
        "...\n"
    )


def _get_gradescope_directory(student):
    return f"submission_{310000 + student.number}"


def _get_registrar_id(student):
    """Return an id that all platforms share. It has a leading zero, which spreadsheets drop."""
    return f"0{student.number + 1}0"
