"""The repair search on beginners' exercises without NumPy."""

import pytest

from grader.grading.pipeline import SubmissionGrader
from tests.helpers import build_submission, load_course_key, read_labelled_answers

ANSWER_BY_LABEL = {answer.label: answer for answer in read_labelled_answers("beginner")}


@pytest.fixture(scope="module")
def grade_answer(sandbox):
    key = load_course_key("beginner")

    def grade_answer(label):
        answer = ANSWER_BY_LABEL[label]
        grader = SubmissionGrader(key, build_submission(hw=answer.source), sandbox)
        return grader.grade_function(key.get_function(answer.function))

    return grade_answer


@pytest.mark.parametrize(
    ("label", "edit_count", "expected_text"),
    [
        ("l020", 1, "the case where `numbers` is empty is not handled"),
        ("l031", 3, "`total = 0` is inside the loop, so it resets on every iteration"),
        ("l039", 1, "`range(len(both) - i)` stops one element too late"),
        ("l055", 1, "`items[-1]`"),
        ("l085", 1, "`values[i] < target` is evaluated before `i < len(values)`"),
        ("l086", 1, "`values == []` does not detect an empty tuple"),
        ("l087", 1, "nothing is returned when the loop"),
        ("l117", 1, "does not break ties"),
        ("s010", 2, "`wordcount = []` creates a list"),
        ("s079", 1, "`l.append(i)` runs as soon as one element fails"),
        ("s082", 1, "`limit <= 2` also holds when both sides are equal"),
        ("s097", 1, "`keys`"),
        ("s134", 2, "is not compared with anything"),
    ],
)
def test_fault_is_repaired_and_named(label, edit_count, expected_text, grade_answer):
    result = grade_answer(label)
    assert result.edit_count == edit_count
    assert expected_text in result.message


def test_same_code_gives_the_same_result_after_other_searches(grade_answer):
    first_result = grade_answer("s043")
    grade_answer("l015")
    assert grade_answer("s043") == first_result


def test_failure_without_a_patch_names_the_element_that_differs(grade_answer):
    result = grade_answer("s089")
    assert result.edit_count is None
    assert "extra elements 121" in result.message
