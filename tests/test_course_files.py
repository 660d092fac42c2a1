"""How a course's files are located, and which edits change its cache id."""

import pytest

from grader.course import Course, compute_text_checksum, find_course
from grader.errors import UserError
from grader.paths import KIT_DIRECTORY
from tests.helpers import replace_in_file, write_files

STUB = '"""Exercise.\n\n>>> total([1])\n1\n\n"""\nraise NotImplementedError\n'


@pytest.fixture
def course(tmp_path):
    """A course that adds ex10_new, and replaces the kit's ex01_loss."""
    files = {
        "checks/ex01_loss.py": "",
        "checks/ex10_new.py": "points = 1",
        "checks/ex10_new copy.py": "",
        "solutions/ex10_new.py": "total = sum",
        "exercises/ex10_new.py": STUB,
    }
    return Course(write_files(tmp_path.resolve(), files))


def test_directory_with_checks_and_solutions_is_a_custom_course(course):
    assert find_course(course.custom_directory) == course


@pytest.mark.parametrize("directory_name", ["exercises", "solutions", "checks"])
def test_one_course_directory_alone_is_not_a_custom_course(directory_name, tmp_path):
    write_files(tmp_path, {f"{directory_name}/ex10_new.py": ""})
    assert find_course(tmp_path) == Course()


def test_kit_is_not_a_custom_course():
    assert find_course(KIT_DIRECTORY) == Course()


def test_custom_exercises_follow_the_kits_and_editor_copies_are_ignored(course):
    assert list(course.directory_by_exercise) == [*Course().directory_by_exercise, "ex10_new"]


def test_custom_exercise_replaces_the_kits(course):
    assert course.get_file_path("checks", "ex01_loss").is_relative_to(course.custom_directory)
    assert course.get_stub_path("ex01_loss.md").is_relative_to(course.custom_directory)
    assert course.get_stub_path("ex02_descent.py") == KIT_DIRECTORY / "exercises/ex02_descent.py"


def test_find_file_falls_back_to_the_kit(course):
    assert course.find_file("checks/ex01_loss.py").is_relative_to(course.custom_directory)
    assert course.find_file("checks/data.py") == KIT_DIRECTORY / "checks/data.py"
    assert course.find_file("checks/missing.py") is None


@pytest.mark.parametrize(
    ("directory_name", "old", "new", "is_changed"),
    [
        ("checks", "1", "2", True),
        ("solutions", "sum", "max", True),
        ("exercises", "total([1])", "total([2])", True),
        ("exercises", "raise NotImplementedError", "total = sum", False),
    ],
)
def test_cache_id_covers_checks_solutions_and_only_the_examples_of_stubs(
    directory_name, old, new, is_changed, course
):
    cache_id = course.compute_cache_id()
    replace_in_file(course.get_file_path(directory_name, "ex10_new"), old, new)
    assert (course.compute_cache_id() != cache_id) == is_changed


def test_course_inside_the_submissions_is_rejected(course):
    assert course.require_outside(course.custom_directory / "class") == course
    with pytest.raises(UserError, match="may be a learner's"):
        course.require_outside(course.custom_directory.parent)


def test_text_checksum_ignores_line_endings_but_not_content():
    assert compute_text_checksum("a = 1\r\nb = 2\r\n") == compute_text_checksum("a = 1\nb = 2")
    assert compute_text_checksum("a = 1") != compute_text_checksum("a = 2")


def test_only_a_module_of_the_same_name_replaces_a_kit_solution(tmp_path):
    course = Course(write_files(tmp_path, {"solutions/ex10_new.py": ""}))
    assert not course.replaces_kit_solutions
    write_files(tmp_path, {"solutions/ex01_loss.py": ""})
    assert course.replaces_kit_solutions
